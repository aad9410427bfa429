// The data, unpacked, with what follows from it: children, places on the map, and edges in both directions.

const TEST = -1, RING = -2, OTHER = -3;

async function loadEstate() {
  const text = atob(document.getElementById("data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const estate = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const { parent, boxes, id, users, part } = estate;
  const children = (estate.children = parent.map(() => []));
  const uses = (estate.uses = parent.map(() => []));
  const place = (estate.place = new Float64Array(4 * parent.length));
  estate.byId = new Map();
  place.set([0, 0, ...estate.world]);
  for (let node = 1; node < parent.length; node++) {
    const own = 4 * node, outer = 4 * parent[node];
    for (const axis of [0, 1]) {
      const unit = place[outer + 2 + axis] / 10000;
      place[own + axis] = place[outer + axis] + boxes[own + axis] * unit;
      place[own + 2 + axis] = Math.max(boxes[own + 2 + axis], 0.5) * unit;
    }
    children[parent[node]].push(node);
    if (id[node]) estate.byId.set(id[node], node);
    for (const user of users[node]) uses[user >> 2].push(4 * node + (user & 3));
  }
  // A folder takes the colour of what it holds, if that is all of one kind.
  for (let node = parent.length - 1; node > 0; node--) {
    if (!id[node] && new Set(children[node].map((child) => part[child])).size === 1) part[node] = part[children[node][0]];
  }
  estate.box = (node) => [...place.subarray(4 * node, 4 * node + 4)];
  estate.dotted = (node) => (id[node] ? id[node].replace(/^.*?:\/\/[^/]*\//, "") : estate.name[node]);
  estate.short = (node) => (estate.kind[node] === "method" ? `${estate.name[parent[node]]}.${estate.name[node]}` : estate.kind[node] === "module" ? estate.dotted(node) : estate.name[node]);
  estate.where = (node) => `${estate.files[estate.file[node]]}:${estate.line[node]}`;
  estate.interest = (node) => (part[node] === RING ? 2 : part[node] === TEST ? 1 : 0);
  return estate;
}
