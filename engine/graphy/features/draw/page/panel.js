// The side panel. Text from the repo only ever becomes a text node.

function element(selector, ...children) {
  const [tag, ...classes] = selector.split("."), made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const breakable = (name) => name.split(/(?<=\.)/).flatMap((piece) => [piece, element("wbr")]);
const anchor = (text, href) => Object.assign(element("a", ...breakable(text)), { href });
const reflowed = (doc) => doc.replaceAll(/(?<=^\S.{39,})\n(?=[a-z])/gm, " ");

function swatch(colour) {
  const made = element("span.swatch");
  made.style.background = colour;
  return made;
}

class Panel {
  constructor(estate, addressOf) { Object.assign(this, { estate, addressOf }); }

  link(node, text = this.estate.short(node)) {
    return Object.assign(anchor(text, this.addressOf({ node })), { title: this.estate.dotted(node) });
  }

  list(title, items, most = 8) {
    const rows = (some) => some.map(({ node, isMay }) => element("li.row", this.link(node), isMay && element("small", "may"),
      element("small", this.estate.where(node).split("/").at(-1))));
    const more = element("details", element("summary.dim", `${(items.length - most).toLocaleString("en")} more`));
    more.addEventListener("toggle", () => more.append(element("ul", ...rows(items.slice(most, 5000)))), { once: true });
    return items.length ? [element("h2", `${title} (${items.length.toLocaleString("en")})`), element("ul", ...rows(items.slice(0, most))), items.length > most && more] : [];
  }

  overview() {
    const { estate } = this, own = estate.id.filter((id, node) => id && estate.part[node] !== RING).length;
    const settings = { mcpServers: { graphy: { command: "graphy", args: ["mcp"] } } };
    const used = estate.ring.filter((each) => each.used), unused = estate.ring.length - used.length;
    return [
      element("h1", estate.repo),
      element("p.dim", `${counted(own, "definition")}. Scroll to zoom, and click or search to choose one.`),
      element("h2", "Try"), element("ul", ...this.questions().map((each) => element("li", each))),
      element("h2", "Pillars, from the top layer down"),
      element("ul", ...estate.pillars.map((pillar, number) => element("li.row", swatch(colourOf(number, 6)),
        anchor(pillar.name, this.addressOf({ pillar: number })), element("small", counted(pillar.modules.length, "module"))))),
      estate.ring.length && element("h2", "Dependencies: definitions used"),
      element("ul", ...used.map((each) => this.dependency(each))),
      unused && element("p.dim", `${counted(unused, "more package")} came in through these.`),
      !estate.isWhole && element("p.dim", "Of the dependencies, this page holds only what the repo uses."),
      element("h2", "Health"),
      ...estate.health.filter((kind) => kind.count).map((kind) => element("details", element("summary", `${kind.about}: ${kind.count}`),
        element("ul", ...kind.rows.map(([node, subject, detail]) => element("li", node ? this.link(node) : subject, " ", element("small", detail)))))),
      estate.health.every((kind) => !kind.count) && element("p.dim", "No findings."),
      element("h2", "For your agent"), element("p", "Run ", element("code", "graphy shell install"), ", or paste these MCP settings:"),
      element("pre", JSON.stringify(settings).replaceAll(/([:,])/g, "$1 ")),
    ];
  }

  dependency({ name, used, total, at }) {
    const filled = element("div");
    filled.style.width = `${(100 * used) / total}%`;
    return element("li", element("div.row", this.link(at, name), element("small", `${used} of ${total.toLocaleString("en")}`)), element("div.bar", filled));
  }

  questions() {
    const { estate } = this, isTelling = (node) => estate.part[node] >= 0 && !estate.name[node].startsWith("_");
    const best = (kinds, score) => estate.kind.reduce((top, kind, node) => (kinds.includes(kind) && isTelling(node) && (!top || score(node) > score(top)) ? node : top), 0);
    const inProduct = (edges) => (node) => edges[node].filter((edge) => estate.part[edge >> 2] >= 0 && !(edge & 1)).length;
    const hub = best(["func", "method"], inProduct(estate.users)), main = best(["class", "interface", "module"], (node) => estate.users[node].length);
    const busy = best(["func", "method"], inProduct(estate.uses));
    const far = busy && [...spread(estate, busy, estate.uses)].findLast(([node, { hop }]) => hop && hop < 5 && isTelling(node) && ["func", "method"].includes(estate.kind[node]));
    return [
      hub && this.link(hub, `What breaks if ${estate.short(hub)} changes?`),
      main && this.link(main, `Who uses ${estate.short(main)}?`),
      far && anchor(`How does ${estate.short(busy)} reach ${estate.short(far[0])}?`, this.addressOf({ node: busy, target: far[0] })),
    ].filter(Boolean);
  }

  pillar({ name, layer, modules }) {
    return [element("h1", name), element("p.dim", `A pillar in layer ${layer}.`), ...this.list("Modules", modules.map((node) => ({ node })), 30)];
  }

  symbol(node, reached, onAskChain) {
    const { estate } = this, hops = [];
    for (const { hop } of reached.values()) if (hop) hops[Math.min(hop, HEAT.length - 1)] = (hops[Math.min(hop, HEAT.length - 1)] ?? 0) + 1;
    const total = hops.reduce((sum, count) => sum + count, 0), button = element("button", "Chain to another symbol…");
    const events = [...new Set(withMembers(estate, node).flatMap((each) => estate.history[each] ?? []))].sort((a, b) => a - b).slice(0, 6);
    button.addEventListener("click", onAskChain);
    return [
      element("h1", ...breakable(estate.short(node))), element("p.dim", `${estate.kind[node]} · ${estate.where(node)}`),
      estate.signature[node] && element("pre", estate.signature[node]), estate.doc[node] && element("p.doc", reflowed(estate.doc[node])),
      element("h2", `Blast radius: ${counted(total, "dependent")}`),
      element("ul", ...hops.flatMap((count, hop) => element("li.row", swatch(heatOf(hop)),
        counted(hop, "hop") + (hop === HEAT.length - 1 ? " or more" : ""), element("small", count.toLocaleString("en"))))),
      element("p", button),
      ...this.list("Used by", neighbours(estate, node, estate.users)), ...this.list("Uses", neighbours(estate, node, estate.uses)),
      ...this.list("Members", estate.children[node].map((member) => ({ node: member }))),
      events.length && element("h2", "History, newest first"),
      element("ul", ...events.map((event) => element("li", element("small", `${estate.events[event][0]} `), estate.events[event][1]))),
    ];
  }

  chain(node, target, chain) {
    const { estate } = this;
    if (!chain) return [element("h1", "No chain"), element("p", "Neither ", this.link(node), " nor ", this.link(target), " uses the other.")];
    return [
      element("h1", `${estate.short(chain[0].node)} reaches ${estate.short(chain.at(-1).node)}`),
      element("p.dim", `In ${counted(chain.length - 1, "hop")}; each uses the next.`),
      element("ol", ...chain.map((step, at) => element("li", `${at + 1}. `, this.link(step.node), " ", element("small", `${step.isMay ? "may · " : ""}${estate.where(step.node)}`)))),
    ];
  }
}
