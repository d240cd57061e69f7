// One ray against four boxes, or four triangles, at a time.
import { paintOf, passage, SEE_THROUGH, scene, triangleAt } from './scene';
import { peak, xOf, yOf, zOf } from './vectors';

@unmanaged
class Hit {
  distance: f32;
  a: f32;
  b: f32;
  triangle: i32;
}

/** Of the last `cast` that met something. */
export const hit = changetype<Hit>(memory.data(16, 16));
/** What got through the last `isOpen` that was true. */
export const filtered = memory.data(16, 16);
/** Each entry is a child and its distance. */
const STACK = memory.data(8 * 512, 16);
const LANES = memory.data(48, 16);
/** Triangles overlap by this much, so that no ray slips between two. */
const OVERLAP: f32 = 2e-6;

/* inline */ function dot4(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

/* inline */ function minor(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.sub(f32x4.mul(a, b), f32x4.mul(c, d));
}

/* inline */ function walk(from: v128, direction: v128, reach: f32, isShadow: bool): bool {
  const ox = f32x4.splat(xOf(from)),
    oy = f32x4.splat(yOf(from)),
    oz = f32x4.splat(zOf(from));
  const dx = f32x4.splat(xOf(direction)),
    dy = f32x4.splat(yOf(direction)),
    dz = f32x4.splat(zOf(direction));
  const inverse = f32x4.div(f32x4.splat(1), f32x4.add(direction, f32x4.splat(1e-20)));
  const ix = f32x4.splat(xOf(inverse)),
    iy = f32x4.splat(yOf(inverse)),
    iz = f32x4.splat(zOf(inverse));
  const signs = <usize>i32x4.bitmask(inverse);
  const nearX = (signs & 1) << 4,
    nearY: usize = 32 + ((signs & 2) << 3),
    nearZ: usize = 64 + ((signs & 4) << 2);
  const zero = f32x4.splat(0);
  const nodes = scene.nodes;
  let top = STACK;
  let child = 0;
  let found = false;
  while (true) {
    if (child >= 0) {
      const node = nodes + ((<usize>child) << 7);
      const enters = f32x4.pmax(
        f32x4.pmax(
          f32x4.mul(f32x4.sub(v128.load(node + nearX), ox), ix),
          f32x4.mul(f32x4.sub(v128.load(node + nearY), oy), iy),
        ),
        f32x4.pmax(f32x4.mul(f32x4.sub(v128.load(node + nearZ), oz), iz), zero),
      );
      const leaves = f32x4.pmin(
        f32x4.pmin(
          f32x4.mul(f32x4.sub(v128.load(node + (nearX ^ 16)), ox), ix),
          f32x4.mul(f32x4.sub(v128.load(node + (nearY ^ 16)), oy), iy),
        ),
        f32x4.pmin(f32x4.mul(f32x4.sub(v128.load(node + (nearZ ^ 16)), oz), iz), f32x4.splat(reach)),
      );
      let met = i32x4.bitmask(f32x4.le(enters, leaves));
      if (met) {
        let lane = (<usize>ctz(met)) << 2;
        child = load<i32>(node + lane, 96);
        met &= met - 1;
        if (!met) continue;
        v128.store(LANES, enters);
        let nearest = load<f32>(LANES + lane);
        do {
          lane = (<usize>ctz(met)) << 2;
          const other = load<i32>(node + lane, 96);
          const distance = load<f32>(LANES + lane);
          const isNearer = !isShadow && distance < nearest;
          store<i32>(top, select<i32>(child, other, isNearer));
          store<f32>(top, select<f32>(nearest, distance, isNearer), 4);
          child = select<i32>(other, child, isNearer);
          nearest = select<f32>(distance, nearest, isNearer);
          top += 8;
          met &= met - 1;
        } while (met);
        continue;
      }
    } else {
      const pack = scene.packs + <usize>~child * 160;
      const sx = f32x4.sub(ox, v128.load(pack)),
        sy = f32x4.sub(oy, v128.load(pack, 16)),
        sz = f32x4.sub(oz, v128.load(pack, 32));
      const ax = v128.load(pack, 48),
        ay = v128.load(pack, 64),
        az = v128.load(pack, 80);
      const bx = v128.load(pack, 96),
        by = v128.load(pack, 112),
        bz = v128.load(pack, 128);
      const px = minor(dy, bz, dz, by),
        py = minor(dz, bx, dx, bz),
        pz = minor(dx, by, dy, bx);
      const qx = minor(sy, az, sz, ay),
        qy = minor(sz, ax, sx, az),
        qz = minor(sx, ay, sy, ax);
      const scale = f32x4.div(f32x4.splat(1), dot4(ax, ay, az, px, py, pz));
      const a = f32x4.mul(dot4(sx, sy, sz, px, py, pz), scale);
      const b = f32x4.mul(dot4(dx, dy, dz, qx, qy, qz), scale);
      const t = f32x4.mul(dot4(bx, by, bz, qx, qy, qz), scale);
      const inside = v128.and(
        f32x4.ge(f32x4.pmin(a, b), f32x4.splat(-OVERLAP)),
        f32x4.le(f32x4.add(a, b), f32x4.splat(1 + OVERLAP)),
      );
      let met = i32x4.bitmask(v128.and(inside, v128.and(f32x4.gt(t, zero), f32x4.lt(t, f32x4.splat(reach)))));
      if (met) {
        v128.store(LANES, t);
        v128.store(LANES, a, 16);
        v128.store(LANES, b, 32);
        do {
          const lane = (<usize>ctz(met)) << 2;
          const index = load<i32>(pack + lane, 144);
          if (isShadow) {
            const triangle = triangleAt(index);
            const paint = paintOf(triangle);
            if (!(<i32>paint.flags & SEE_THROUGH)) return true;
            const passed = passage(triangle, paint, load<f32>(LANES + lane, 16), load<f32>(LANES + lane, 32));
            if (peak(passed) <= 0) return true;
            v128.store(filtered, f32x4.mul(v128.load(filtered), passed));
          } else if (load<f32>(LANES + lane) < reach) {
            reach = load<f32>(LANES + lane);
            hit.distance = reach;
            hit.a = load<f32>(LANES + lane, 16);
            hit.b = load<f32>(LANES + lane, 32);
            hit.triangle = index;
            found = true;
          }
          met &= met - 1;
        } while (met);
      }
    }
    do {
      if (top === STACK) return found;
      top -= 8;
    } while (!isShadow && load<f32>(top, 4) > reach);
    child = load<i32>(top);
  }
}

/** Whether the ray meets anything within `reach` times its direction. */
export function cast(from: v128, direction: v128, reach: f32): bool {
  return walk(from, direction, reach, false);
}

export function isOpen(from: v128, direction: v128, reach: f32): bool {
  v128.store(filtered, f32x4.splat(1));
  return !walk(from, direction, reach, true);
}
