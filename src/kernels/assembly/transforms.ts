// Row layouts are in ../layout.ts. Node 0 is the root of everything, and also stands for "no node".
const LOCAL_BYTES: usize = 104;
const WORLD_BYTES: usize = 96;

function parentOf(links: usize, node: u32): u32 {
  return load<u32>(links + ((node as usize) << 4));
}

function topmostStale(links: usize, stale: usize, node: u32): u32 {
  let top: u32 = 0;
  for (let at = node; at !== 0; at = parentOf(links, at)) {
    if (load<u8>(stale + at) === 1) top = at;
  }
  return top;
}

/** Lists the subtrees of the stale nodes among `roots`, parents first, and marks them fresh. Returns the count. */
export function collectStale(roots: usize, rootCount: u32, links: usize, stale: usize, out: usize): u32 {
  let count: u32 = 0;
  for (let i: u32 = 0; i < rootCount; i++) {
    const root = load<u32>(roots + (i << 2));
    if (load<u8>(stale + root) !== 1) {
      store<u8>(stale + root, 0);
      continue;
    }
    const top = topmostStale(links, stale, root);
    let node = top;
    while (node !== 0) {
      store<u8>(stale + node, 0);
      store<u32>(out + (count++ << 2), node);
      let next = load<u32>(links + (node << 4), 4);
      while (next === 0 && node !== top) {
        next = load<u32>(links + (node << 4), 8);
        node = parentOf(links, node);
      }
      node = next;
    }
  }
  return count;
}

/** Lists the nodes from the topmost stale ancestor down to `node`, which is all that one read needs. */
export function stalePath(node: u32, links: usize, stale: usize, out: usize): u32 {
  let count: u32 = 0;
  let depth: u32 = 0;
  for (let at = node; at !== 0; at = parentOf(links, at)) {
    depth++;
    if (load<u8>(stale + at) === 1) count = depth;
  }
  let at = node;
  for (let i = count; i > 0; i--) {
    store<u32>(out + ((i - 1) << 2), at);
    at = parentOf(links, at);
  }
  return count;
}

/**
 * World = parent's world × translation × rotation × (scale and shear), for nodes listed parents first.
 * Unless `masks` is 0, its bits 1, 2 and 4 take a node's position, rotation and scale from `overrides`.
 */
export function compose(
  list: usize,
  count: u32,
  links: usize,
  locals: usize,
  worlds: usize,
  overrides: usize,
  masks: usize,
): void {
  for (let i: u32 = 0; i < count; i++) {
    const node = load<u32>(list + (i << 2));
    const mask: u32 = masks === 0 ? 0 : load<u8>(masks + node);
    const row = node * LOCAL_BYTES;
    const position = ((mask & 1) !== 0 ? overrides : locals) + row;
    const rotation = ((mask & 2) !== 0 ? overrides : locals) + row;
    const scale = ((mask & 4) !== 0 ? overrides : locals) + row;

    const x = load<f64>(rotation, 24);
    const y = load<f64>(rotation, 32);
    const z = load<f64>(rotation, 40);
    const w = load<f64>(rotation, 48);
    const n = 2 / (x * x + y * y + z * z + w * w);
    const r00 = 1 - n * (y * y + z * z);
    const r01 = n * (x * y - z * w);
    const r02 = n * (x * z + y * w);
    const r10 = n * (x * y + z * w);
    const r11 = 1 - n * (x * x + z * z);
    const r12 = n * (y * z - x * w);
    const r20 = n * (x * z - y * w);
    const r21 = n * (y * z + x * w);
    const r22 = 1 - n * (x * x + y * y);

    const sx = load<f64>(scale, 56);
    const sy = load<f64>(scale, 64);
    const sz = load<f64>(scale, 72);
    const xy = load<f64>(scale, 80);
    const xz = load<f64>(scale, 88);
    const yz = load<f64>(scale, 96);
    const left0 = f64x2(r00 * sx, r00 * xy + r01 * sy);
    const left1 = f64x2(r10 * sx, r10 * xy + r11 * sy);
    const left2 = f64x2(r20 * sx, r20 * xy + r21 * sy);
    const right0 = f64x2(r00 * xz + r01 * yz + r02 * sz, load<f64>(position, 0));
    const right1 = f64x2(r10 * xz + r11 * yz + r12 * sz, load<f64>(position, 8));
    const right2 = f64x2(r20 * xz + r21 * yz + r22 * sz, load<f64>(position, 16));

    const parent = worlds + parentOf(links, node) * WORLD_BYTES;
    const world = worlds + node * WORLD_BYTES;
    for (let line: usize = 0; line < WORLD_BYTES; line += 32) {
      const a = v128.load64_splat(parent + line, 0);
      const b = v128.load64_splat(parent + line, 8);
      const c = v128.load64_splat(parent + line, 16);
      const left = f64x2.add(f64x2.add(f64x2.mul(a, left0), f64x2.mul(b, left1)), f64x2.mul(c, left2));
      const right = f64x2.add(f64x2.add(f64x2.mul(a, right0), f64x2.mul(b, right1)), f64x2.mul(c, right2));
      v128.store(world + line, left, 0);
      v128.store(world + line, f64x2.add(right, f64x2(0, load<f64>(parent + line, 24))), 16);
    }
  }
}
