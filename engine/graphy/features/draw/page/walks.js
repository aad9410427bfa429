// Blasts and chains, by the rules of the verbs `blast` and `walk`.

function withMembers(estate, seed) {
  const found = [seed];
  if (!["func", "method"].includes(estate.kind[seed])) for (const node of found) found.push(...estate.children[node]);
  return found;
}

// A map from each node that is reached to its hop and the node that it was reached from.
function spread(estate, seed, edges) {
  const reached = new Map(withMembers(estate, seed).map((node) => [node, { hop: 0 }]));
  for (const [node, { hop }] of reached) {
    // A blast goes on from a module only to those who call it, as an edge function is called.
    const isEnd = hop && estate.kind[node] === "module" && estate.kind[seed] !== "module";
    for (const edge of !isEnd ? edges[node] : edges === estate.users ? estate.callers[node] : []) {
      if (!reached.has(edge >> 2)) reached.set(edge >> 2, { hop: hop + 1, via: node, isMay: Boolean(edge & 1) });
    }
  }
  return reached;
}

// The shortest chain by which one uses the other, or null.
function chainBetween(estate, from, to) {
  const reached = spread(estate, from, estate.uses);
  const ends = reached.has(to) ? [to] : withMembers(estate, to).filter((node) => reached.get(node)?.hop);
  if (!ends.length) return null;
  const chain = [];
  let node = ends.reduce((best, end) => (reached.get(end).hop < reached.get(best).hop ? end : best));
  for (; node !== undefined; node = reached.get(node).via) chain.unshift({ node, isMay: reached.get(node).isMay });
  return chain[0].node === from ? chain : [{ node: from }, ...chain];
}

// What is one hop from a definition and its members, the repo's product code first.
function neighbours(estate, seed, edges) {
  const inside = new Set(withMembers(estate, seed)), found = new Map();
  for (const node of inside) {
    for (const edge of edges[node]) {
      const isImport = edge & 2 && estate.kind[seed] !== "module";
      if (!inside.has(edge >> 2) && !isImport && !found.has(edge >> 2)) found.set(edge >> 2, { node: edge >> 2, isMay: Boolean(edge & 1) });
    }
  }
  const order = ({ node }) => 2 * estate.interest(node) + (estate.kind[node] === "var");
  return [...found.values()].sort((a, b) => order(a) - order(b));
}
