// The search box and its list.

function findSymbols(estate, query, most = 12) {
  const wanted = query.trim().toLowerCase(), last = wanted.split(".").at(-1), found = [];
  estate.lowered ??= estate.id.map((id) => id.toLowerCase());
  for (let node = 1; wanted && node < estate.id.length; node++) {
    const id = estate.lowered[node], name = estate.name[node].toLowerCase();
    if (!id || !(name.includes(wanted) || (name.includes(last) && id.includes(wanted)))) continue;
    const match = name === wanted || id.endsWith(`.${wanted}`) || id.endsWith(`/${wanted}`) ? 0 : name.startsWith(last) ? 2 : 3;
    found.push([2 * match + 3 * estate.interest(node) + (estate.kind[node] === "var"), -estate.users[node].length, node]);
  }
  return found.sort((a, b) => a[0] - b[0] || a[1] - b[1]).slice(0, most).map((each) => each[2]);
}

function bindSearch(estate, onChoose) {
  const input = document.getElementById("search"), list = document.getElementById("results");
  let found = [], active = 0;
  const choose = (node, asTarget) => {
    input.value = "";
    input.blur();
    onChoose(node, asTarget);
  };
  const show = () => {
    const items = found.map((node, at) => {
      const item = element("li", estate.short(node), element("small", `${estate.kind[node]} · ${estate.where(node)}`));
      Object.assign(item, { id: `result-${at}`, role: "option", ariaSelected: at === active });
      item.addEventListener("pointerdown", (event) => { event.preventDefault(); choose(node, event.shiftKey); });
      return item;
    });
    list.replaceChildren(...(items.length ? items : [element("li.dim", "No symbol goes by that name")]));
    list.hidden = !input.value.trim();
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", items.length ? `result-${active}` : "");
    items[active]?.scrollIntoView({ block: "nearest" });
  };
  input.addEventListener("input", () => { found = findSymbols(estate, input.value); active = 0; show(); });
  input.addEventListener("blur", () => { list.hidden = true; input.ariaExpanded = false; });
  input.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Escape") input.blur();
    if (!found.length || !input.value) return;
    if (event.key === "Enter") choose(found[active], event.shiftKey);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      active = (active + found.length + (event.key === "ArrowDown" ? 1 : -1)) % found.length;
      show();
    }
  });
}
