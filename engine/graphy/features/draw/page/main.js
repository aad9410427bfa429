// Joins the parts. The address is the one record of what is shown, so links, sharing and the back button all work alike.

async function start() {
  const estate = await loadEstate(), byId = (id) => document.getElementById(id);
  const numberIn = (text, count) => (/^\d+$/.test(text ?? "") && Number(text) < count ? Number(text) : undefined);
  let state = {}, isAskingForTarget = false, timer;

  function addressOf({ node, target, pillar, view }) {
    const name = node && (estate.id[node] ? { symbol: estate.id[node] } : { folder: node });
    const fields = { ...name, ...(target && { to: estate.id[target] }), ...(pillar >= 0 && { pillar }), ...(view && { view: view.map((each) => +each.toFixed(3)) }) };
    return `#${new URLSearchParams(fields)}`.replaceAll(/%(2F|3A|2C)/g, decodeURIComponent);
  }

  function stateOf(address) {
    const fields = new URLSearchParams(address.slice(1)), view = fields.get("view")?.split(",").map(Number);
    return {
      node: estate.byId.get(fields.get("symbol")) ?? numberIn(fields.get("folder"), estate.id.length),
      target: estate.byId.get(fields.get("to")),
      pillar: numberIn(fields.get("pillar"), estate.pillars.length),
      view: view?.length === 3 && view.every(Number.isFinite) && view[2] > 0 ? view : undefined,
    };
  }

  function around(nodes) {
    const edges = [Infinity, Infinity, -Infinity, -Infinity];
    for (const node of nodes) {
      const [x, y, width, height] = estate.box(node);
      edges.splice(0, 4, Math.min(edges[0], x), Math.min(edges[1], y), Math.max(edges[2], x + width), Math.max(edges[3], y + height));
    }
    return map.viewOf([edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]], nodes[0] ? 1.1 : 1.03);
  }

  function show() {
    clearTimeout(timer);
    const { node, target, pillar, view } = (state = stateOf(location.hash));
    let content, shown = [node ?? 0], lit = new Map(), line = [];
    if (estate.id[node] && target) {
      const chain = chainBetween(estate, node, target) ?? chainBetween(estate, target, node);
      line = chain?.map((step) => step.node) ?? [];
      lit = new Map((shown = chain ? line : [node, target]).map((each) => [each, 1]));
      content = panel.chain(node, target, chain);
    } else if (estate.id[node]) {
      const reached = spread(estate, node, estate.users);
      lit = new Map([...reached].map(([each, { hop }]) => [each, hop]));
      const isShown = (each) => estate.interest(each) === 0 || (reached.get(each).hop === 1 && estate.interest(node) > 0);
      shown = [estate.kind[node] === "module" ? node : estate.parent[node], ...[...reached.keys()].filter(isShown)];
      content = panel.symbol(node, reached, askForTarget);
    } else if (pillar >= 0) {
      shown = estate.pillars[pillar].modules;
      content = panel.pillar(estate.pillars[pillar]);
    }
    byId("panel").replaceChildren(...(content ?? panel.overview()).filter(Boolean));
    byId("panel").scrollTop = 0;
    map.light(lit, line);
    map.fly(view ?? around(shown));
  }

  function choose(node, asTarget) {
    const isTarget = (asTarget || isAskingForTarget) && estate.id[state.node] && estate.id[node];
    askForTarget(false);
    const address = addressOf(isTarget ? { node: state.node, target: node } : { node });
    if (address === (location.hash || "#")) return show();
    record();
    location.hash = address;
  }

  function askForTarget(isAsking = true) {
    isAskingForTarget = Boolean(isAsking);
    byId("search").placeholder = isAsking ? `Chain from ${estate.short(state.node)} to…` : "Search symbols  ( / )";
    if (isAsking) byId("search").focus();
  }

  const record = () => { clearTimeout(timer); history.replaceState(null, "", addressOf(state)); };
  const panel = new Panel(estate, addressOf);
  const map = new CodeMap(byId("map"), estate, {
    onChoose: choose,
    onHover: (node) => Object.assign(byId("hover"), { hidden: !node, textContent: node ? estate.dotted(node) : "" }),
    onMove: (view) => { state.view = view; clearTimeout(timer); timer = setTimeout(record, 150); },
  });
  const closer = () => map.move(map.zoomed(2), true), farther = () => map.move(map.zoomed(0.5), true), whole = () => map.move(around([0]), true);
  const theme = () => { document.documentElement.dataset.theme = isDark() ? "light" : "dark"; show(); };
  for (const [id, action] of Object.entries({ closer, farther, whole, theme })) byId(id).addEventListener("click", action);
  const keys = { "+": closer, "=": closer, "-": farther, 0: whole, "/": () => byId("search").focus(), Escape: () => choose(0) };
  addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("hashchange", show);
  bindSearch(estate, choose);
  show();
  map.draw();
  document.body.dataset.ready = "true";
}

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
start().catch((error) => {
  document.getElementById("panel").textContent = `This page needs a browser of 2023 or later (${error.message}).`;
  throw error;
});
