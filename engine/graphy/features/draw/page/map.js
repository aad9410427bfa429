// The canvas: drawing, zooming and pointing. A box opens, and shows its members' names, once its own name has room above them.

const HUES = [214, 152, 32, 275, 348, 184, 52, 100, 246];
const HEAT = ["#d92d4b", "#f2642b", "#f59e2c", "#ecc94b", "#d9d38a"];
const OPEN_HEAD = 12, MILLISECONDS_A_HOP = 220;
const heatOf = (hop) => HEAT[Math.min(hop, HEAT.length - 1)];
const isDark = () => document.documentElement.dataset.theme === "dark";
const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function colourOf(part, depth, isDimmed) {
  const hue = part >= 0 ? HUES[part % HUES.length] : part === TEST ? 40 : 218;
  const saturation = (part >= 0 ? (isDark() ? 38 : 62) : part === TEST ? 12 : 14) * (isDimmed ? 0.25 : 1);
  const step = (depth > 6 ? 6 - (depth % 2) : depth) * (isDimmed ? 1.5 : 3);
  return `hsl(${hue} ${saturation}% ${isDark() ? 14 + step : 95 - step}%)`;
}

class CodeMap {
  constructor(canvas, estate, { onChoose, onHover, onMove }) {
    Object.assign(this, { canvas, estate, onChoose, onHover, onMove, context: canvas.getContext("2d") });
    this.view = null; // the middle of what is shown, and how many units of the map fit across
    this.light(new Map());
    new ResizeObserver(() => this.redraw()).observe(canvas);
    this.listen();
  }

  get scale() { return this.canvas.clientWidth / this.view[2]; }

  viewOf([x, y, width, height], margin = 1.03) {
    const shape = this.canvas.clientWidth / this.canvas.clientHeight;
    return [x + width / 2, y + height / 2, margin * Math.max(width, height * shape)];
  }

  fly(target) {
    const from = this.view, started = performance.now();
    this.goal = target;
    if (!from || isStill()) return this.jump(target);
    const step = () => {
      if (this.goal !== target) return;
      const time = Math.min(1, (performance.now() - started) / 450), eased = time * time * (3 - 2 * time);
      const span = from[2] * (target[2] / from[2]) ** eased;
      // Moving in step with the span keeps the target in sight throughout.
      const share = Math.abs(target[2] / from[2] - 1) < 0.01 ? eased : (span - from[2]) / (target[2] - from[2]);
      this.view = [from[0] + (target[0] - from[0]) * share, from[1] + (target[1] - from[1]) * share, span];
      this.draw();
      if (time < 1) requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }

  jump(view) { this.view = this.goal = view; this.redraw(); }

  // A move that the user makes. The point at (x, y) of the canvas stays where it is.
  zoomed(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const [middleX, middleY, span] = this.goal, { clientWidth, clientHeight } = this.canvas;
    const next = Math.min(Math.max(span / factor, 0.2), 3 * this.viewOf(this.estate.box(0))[2]), shift = (span - next) / clientWidth;
    return [middleX + (x - clientWidth / 2) * shift, middleY + (y - clientHeight / 2) * shift, next];
  }

  move(view, isSmooth) { isSmooth ? this.fly(view) : this.jump(view); this.onMove(view); }

  panned(x, y) {
    const [middleX, middleY, span] = this.goal, unit = span / this.canvas.clientWidth, [width, height] = this.estate.world;
    return [Math.min(Math.max(middleX + x * unit, 0), width), Math.min(Math.max(middleY + y * unit, 0), height), span];
  }

  // `hops` gives the nodes to light, and `chain` those to join with a line.
  light(hops, chain = []) {
    this.nearest = new Map();
    for (const [node, hop] of hops) {
      for (let at = node; at > 0 && !(this.nearest.get(at) <= hop); at = this.estate.parent[at]) this.nearest.set(at, hop);
    }
    Object.assign(this, { hops, chain, litAt: performance.now() });
    this.redraw();
  }

  redraw() {
    if (!this.isDue) requestAnimationFrame(() => { this.isDue = false; this.draw(); });
    this.isDue = true;
  }

  onScreen(node) {
    const { place } = this.estate, { scale, left, top } = this.frame, at = 4 * node;
    return [(place[at] - left) * scale, (place[at + 1] - top) * scale, place[at + 2] * scale, place[at + 3] * scale];
  }

  headOf(width, height) { return Math.min(0.09 * Math.sqrt(width * height), 24 * this.frame.scale, 0.3 * height); }

  // On a small screen even the largest boxes have no room for a name, and must open all the same.
  opens(width, height) { return this.headOf(width, height) >= OPEN_HEAD || width * height > 0.2 * this.frame.width * this.frame.height; }

  draw() {
    const { canvas, context } = this, width = canvas.clientWidth, height = canvas.clientHeight;
    if (!this.view || !width || !height) return;
    const { scale } = this;
    const hop = isStill() ? Infinity : (performance.now() - this.litAt) / MILLISECONDS_A_HOP;
    this.frame = { scale, width, height, left: this.view[0] - width / 2 / scale, top: this.view[1] - height / 2 / scale, hop: hop > 8 ? Infinity : hop };
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = "middle";
    this.ink = isDark() ? "#e9edf3" : "#1c222c";
    for (const node of this.estate.children[0]) this.drawBox(node, 0, true);
    this.drawChain();
    this.drawFlag();
    if (this.hops.size && hop <= 8) this.redraw();
  }

  drawBox(node, depth, isNamed) {
    const { context, estate, frame } = this, [x, y, width, height] = this.onScreen(node);
    if (x > frame.width || y > frame.height || x + width < 0 || y + height < 0) return;
    const members = estate.children[node], showsMembers = members.length && Math.min(width, height) > 9;
    const head = this.headOf(width, height), isOpen = isNamed && showsMembers && (this.opens(width, height) || !depth);
    const hop = showsMembers ? this.hops.get(node) : this.nearest.get(node), isLit = hop <= frame.hop;
    if (Math.min(width, height) < 1.5 && !isLit) return;
    const gap = Math.min(1, width / 8, height / 8), isSolid = isLit && !showsMembers;
    context.fillStyle = isSolid ? heatOf(hop) : colourOf(estate.part[node], depth, this.hops.size && !(this.nearest.get(node) <= frame.hop));
    context.beginPath();
    context.roundRect(x + gap, y + gap, Math.max(width - 2 * gap, 2 * isLit), Math.max(height - 2 * gap, 2 * isLit), Math.min(4, width / 8));
    context.fill();
    if (showsMembers) for (const member of members) this.drawBox(member, depth + 1, isOpen);
    if (isLit && (showsMembers || !hop) && !(this.hops.get(estate.parent[node]) === 0)) {
      context.strokeStyle = hop ? heatOf(hop) : this.ink;
      context.lineWidth = hop ? 1.5 : 2.5;
      context.strokeRect(x + gap, y + gap, width - 2 * gap, height - 2 * gap);
    }
    if (isOpen) this.drawName(node, x, y, width, Math.min(head, 44), { isHead: true });
    else if (isNamed) this.drawName(node, x, y, width, height, { ink: isSolid ? (hop ? "#1c222c" : "#fff") : null, isBacked: showsMembers });
  }

  drawName(node, x, y, width, height, { isHead, ink, isBacked }) {
    const { context, estate } = this, room = Math.min(width, x + width) - (isHead || isBacked ? 12 : 6);
    let name = estate.name[node] + (estate.kind[node] === "folder" && estate.parent[node] ? "/" : "");
    const size = isHead ? Math.min(17, height * 0.8) : Math.max(10, Math.min(15, height * 0.5, room / ((isBacked ? 0.68 : 0.6) * name.length)));
    if (size < 7 || height < size * 1.15 || room < 26) return;
    context.font = `${isHead || isBacked ? 600 : 400} ${size}px system-ui, sans-serif`;
    let measured = context.measureText(name).width;
    if (measured > room) {
      const kept = Math.floor((name.length * room) / measured) - 2;
      if (kept < Math.max(5, Math.min(12, name.length / 2))) return;
      measured = context.measureText((name = `${name.slice(0, kept)}…`)).width;
    }
    const left = isHead ? Math.max(x, 0) + 7 : x + (width - measured) / 2;
    if (isBacked) {
      context.fillStyle = isDark() ? "#10141ac4" : "#ffffffcc";
      context.beginPath();
      context.roundRect(left - 3, y + height / 2 - size * 0.68, measured + 6, size * 1.3, 4);
      context.fill();
    }
    context.fillStyle = ink ?? this.ink;
    context.fillText(name, left, y + height / 2 + 1, room);
  }

  // The chosen symbol is named even where its box is too small for that.
  drawFlag() {
    const [node, hop] = this.hops.entries().next().value ?? [];
    if (hop !== 0) return;
    const { context } = this, [x, y, width] = this.onScreen(node), name = this.estate.name[node];
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", fillStyle: this.ink });
    const room = context.measureText(name).width + 12;
    if (room < width) return;
    context.beginPath();
    context.roundRect(x + (width - room) / 2, y - 22, room, 19, 4);
    context.fill();
    context.fillStyle = isDark() ? "#000" : "#fff";
    context.fillText(name, x + width / 2, y - 12);
  }

  drawChain() {
    const { context } = this;
    const points = this.chain.map((node) => this.onScreen(node)).map(([x, y, width, height]) => [x + width / 2, y + height / 2]);
    Object.assign(context, { strokeStyle: this.ink, lineWidth: 2, textAlign: "center", font: "600 11px system-ui, sans-serif" });
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
    points.forEach(([x, y], at) => {
      context.fillStyle = this.ink;
      context.beginPath();
      context.arc(x, y, 9, 0, 2 * Math.PI);
      context.fill();
      context.fillStyle = isDark() ? "#000" : "#fff";
      context.fillText(at + 1, x, y + 1);
    });
  }

  // The innermost box at this point that is drawn with its name, or 0.
  nodeAt(pointX, pointY) {
    const holds = (node) => {
      const [x, y, width, height] = this.onScreen(node);
      return x <= pointX && pointX < x + width && y <= pointY && pointY < y + height;
    };
    let node = 0;
    for (let inner; this.frame && (inner = this.estate.children[node].find(holds)); ) {
      const isTop = !node;
      if (!this.opens(...this.onScreen((node = inner)).slice(2)) && !isTop) break;
    }
    return node;
  }

  listen() {
    const { canvas } = this, pointers = new Map();
    let travelled = 0;
    const apart = () => { const [a, b] = pointers.values(); return Math.hypot(a[0] - b[0], a[1] - b[1]) || 1; };
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const amount = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
      this.move(this.zoomed(Math.exp(-amount / 400), event.offsetX, event.offsetY));
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travelled = pointers.size > 1 ? Infinity : 0;
    });
    canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
      if (!pointers.has(pointerId)) return this.onHover(this.nodeAt(offsetX, offsetY));
      const [x, y] = pointers.get(pointerId), before = pointers.size === 2 && apart();
      pointers.set(pointerId, [offsetX, offsetY]);
      travelled += Math.hypot(offsetX - x, offsetY - y);
      if (travelled > 4) this.move(before ? this.zoomed(apart() / before) : this.panned(x - offsetX, y - offsetY));
    });
    canvas.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && travelled <= 4) this.onChoose(this.nodeAt(event.offsetX, event.offsetY), event.shiftKey);
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => this.onHover(0));
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-120, 0], ArrowRight: [120, 0], ArrowUp: [0, -120], ArrowDown: [0, 120] }[event.key];
      if (step) this.move(this.panned(...step), true);
      if (event.key === "Enter") this.onChoose(this.nodeAt(canvas.clientWidth / 2, canvas.clientHeight / 2), event.shiftKey);
    });
  }
}
