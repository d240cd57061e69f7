// How shaders read the shadow atlas.
import { float, If, int, Loop, mix, screenCoordinate, smoothstep, texture, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { Edge, LightTexel, TILE_TEXELS } from './light-record.ts';
import type { Lights } from './lights.ts';

/** One light, as a point sees it. */
export interface Beam {
  readonly address: Node<'int'>;
  readonly local: Node<'float'>;
  readonly position: Node<'vec3'>;
  readonly toLight: Node<'vec3'>;
  /** 1 for a directional light, whose texels do not widen with distance. */
  readonly distance: Node<'float'>;
  /** The address of its first tile, and how many it has. */
  readonly first: Node<'int'>;
  readonly count: Node<'int'>;
}

const [SEARCH_TAPS, DEPTH_STEPS, SOFT_TAPS] = [24, 4, 32];
const GOLDEN_ANGLE = 2.39996323;

/** The tile that serves a point, and how far the sun's shadows have faded there. */
function tileFor({ table, eye, features }: Lights, { first, count, local, toLight, position }: Beam) {
  const [tile, fade] = [first.toVar(), float(0).toVar()];
  If(local.equal(0), () => {
    const fromEye = position.distance(eye).toVar();
    const radiusOf = (index: Node<'int'>): Node<'float'> => table.read(first.add(index.mul(TILE_TEXELS)).add(5)).y;
    for (let index = 0; index < features.shadowCascades - 1; index++) {
      If(count.greaterThan(index + 1).and(fromEye.greaterThan(radiusOf(int(index)))), () => {
        tile.addAssign(TILE_TEXELS);
      });
    }
    const reach = radiusOf(count.sub(1));
    fade.assign(smoothstep(reach.mul(0.9), reach, fromEye));
  }).ElseIf(count.equal(6), () => {
    tile.addAssign(faceFor(toLight));
  });
  return { tile, fade };
}

/** From a cube's first tile to the one that faces a point. */
function faceFor(toLight: Node<'vec3'>): Node<'int'> {
  const size = toLight.abs().toVar();
  const faceOf = (axis: number, part: Node<'float'>): Node<'int'> =>
    part.greaterThan(0).select(int(axis * 2 + 1), int(axis * 2));
  const yOrZ = size.y.greaterThanEqual(size.z).select(faceOf(1, toLight.y), faceOf(2, toLight.z));
  return size.x.greaterThanEqual(size.y.max(size.z)).select(faceOf(0, toLight.x), yOrZ).mul(TILE_TEXELS);
}

/** The share of `taps` by `taps` samples, `spacing` texels apart, that find a point lit. */
function sample(
  lights: Lights,
  tile: Node<'int'>,
  position: Node<'vec3'>,
  taps = 1,
  spacing = float(1) as Node<'float'>,
) {
  const { table, atlas, texel } = lights;
  const point = vec4(position, 1).toVar();
  const [u, v, depth, w] = [0, 1, 2, 3].map((row) => table.read(tile.add(row)).dot(point));
  const at = vec3(u, v, depth).div(w).toVar();
  const inside = at.x.sub(0.5).abs().max(at.y.sub(0.5).abs()).lessThan(0.5).and(w.greaterThan(0));
  const [rectangle, inset] = [table.read(tile.add(4)).toVar(), texel.mul(taps / 2)];
  const centre = rectangle.xy.add(at.xy.mul(rectangle.zw).clamp(inset, rectangle.zw.sub(inset))).toVar();
  const map = texture(atlas.depth);
  let sum: Node<'float'> = float(0);
  for (let tap = 0; tap < taps * taps; tap++) {
    const offset = vec2(tap % taps, Math.floor(tap / taps)).sub((taps - 1) / 2);
    sum = sum.add(map.sample(centre.add(offset.mul(texel).mul(spacing))).compare(at.z.saturate()).x);
  }
  return inside.select(sum.div(taps * taps).toVar(), float(1)).toVar();
}

/** The share of a light that reaches a point in the air, relative to the origin. Use it only while `lights.shadowed`. */
export function shadowAt(lights: Lights, address: Node<'int'>, position: Node<'vec3'>): Node<'float'> {
  const read = (texel: number): Node<'vec4'> => lights.table.read(address.add(texel)).toVar();
  const [cone, share] = [read(LightTexel.Cone), float(1).toVar()];
  If(cone.w.greaterThan(0), () => {
    const [local, toLight] = [read(LightTexel.Color).w, read(LightTexel.Place).xyz.sub(position)];
    const beam = { address, local, position, toLight, distance: float(1), first: int(cone.z), count: int(cone.w) };
    const { tile, fade } = tileFor(lights, beam);
    share.assign(mix(sample(lights, tile, position), 1, fade));
  });
  return share;
}

/** The share of a light that reaches a surface. */
export function shadowOn(lights: Lights, beam: Beam, normal: Node<'vec3'>, taps: number): Node<'float'> {
  const { toLight, address } = beam;
  const { tile, fade } = tileFor(lights, beam);
  const manner = lights.table.read(address.add(LightTexel.Manner)).toVar();
  const spacing = manner.w.equal(Edge.sharp).select(float(0), float(1)).toVar();
  // A surface would shadow itself within the filter's reach. Stepping towards the light clears that without moving
  // the shadow; only at grazing angles, where the step would be long, does the normal make up the rest.
  const texel = lights.table.read(tile.add(5)).x.mul(beam.distance).toVar();
  const reach = 0.75 * (taps + 1);
  const cosine = normal.dot(toLight).clamp(1e-3, 1).toVar();
  const sine = cosine.pow2().oneMinus().sqrt().toVar();
  const along = sine.div(cosine).min(1.5).toVar();
  const off = sine.sub(along.mul(cosine)).mul(reach).add(sine.mul(0.25));
  const lift = normal.mul(off).add(toLight.mul(along.mul(reach).add(0.5)));
  const point = beam.position.add(lift.mul(texel)).toVar();
  const share = sample(lights, tile, point, Math.max(1, taps), spacing);
  if (lights.uses.soft && taps > 1) {
    If(manner.w.equal(Edge.soft), () =>
      soften(lights, { ...beam, position: point }, { tile, normal, texel, radius: manner.z }, share),
    );
  }
  return mix(share, 1, fade);
}

interface Softening {
  tile: Node<'int'>;
  normal: Node<'vec3'>;
  /** In metres, at the surface. */
  texel: Node<'float'>;
  radius: Node<'float'>;
}

/**
 * Widens the filter to the penumbra that its blockers cast on average. The atlas can only be compared with, so a blocker's
 * distance is found by halving.
 */
function soften(lights: Lights, beam: Beam, { tile, normal, texel, radius }: Softening, share: Node<'float'>): void {
  const { toLight, distance, position, count } = beam;
  const isLocal = beam.local.greaterThan(0).toVar();
  const lamp = position.add(toLight.mul(distance)).toVar();
  const side = toLight
    .cross(
      toLight.y
        .abs()
        .lessThan(0.9)
        .select(vec3(0, 1, 0), vec3(1, 0, 0)),
    )
    .normalize()
    .toVar();
  const up = toLight.cross(side).toVar();
  const turn = screenCoordinate.xy
    .floor()
    .dot(vec2(0.75487767, 0.56984029))
    .fract()
    .mul(2 * Math.PI)
    .toVar();
  /** On the surface's own plane, which so does not shadow itself. */
  const beside = (index: Node<'int'>, away: Node<'float'>): Node<'vec3'> => {
    const angle = float(index).mul(GOLDEN_ANGLE).add(turn);
    const across = side.mul(angle.cos()).add(up.mul(angle.sin())).mul(away).toVar();
    return position
      .add(across)
      .add(toLight.mul(across.dot(normal).negate().div(normal.dot(toLight).max(0.2)).add(away.mul(0.05))));
  };
  const lit = (from: Node<'vec3'>, rise: Node<'float'>): Node<'float'> => {
    const way = isLocal.select(lamp.sub(from).normalize(), toLight).toVar();
    const own = isLocal
      .and(count.equal(6))
      .select(beam.first.add(faceFor(way)), tile)
      .toVar();
    return sample(lights, own, from.add(way.mul(rise)));
  };
  // How far above the surface a blocker is, if it casts a penumbra this wide.
  const riseFor = (width: Node<'float'>): Node<'float'> =>
    isLocal.select(width.mul(distance).div(radius.add(width)), width.div(radius));
  const widest = isLocal.select(radius.mul(2), texel.mul(96)).toVar();
  // The root of each blocker's width, as a share of the widest, is summed: one blocker alone would print its shape on the others' shadows.
  const [roots, found] = [float(0).toVar(), float(0).toVar()];
  Loop(SEARCH_TAPS, ({ i }) => {
    const away = float(i)
      .div(SEARCH_TAPS - 1)
      .pow(1.5)
      .mul(widest)
      .toVar();
    const from = beside(i, away).toVar();
    // With some room to spare, since so few taps would miss the penumbra's rim.
    If(lit(from, riseFor(away.mul(0.6))).lessThan(0.5), () => {
      // Each tap starts a little aside, so that the halving's steps average out.
      const root = float(i)
        .mul(0.618)
        .add(turn)
        .fract()
        .sub(0.5)
        .div(2 ** DEPTH_STEPS)
        .add(0.5)
        .toVar();
      const step = float(0.25).toVar();
      Loop(DEPTH_STEPS, () => {
        root.addAssign(
          lit(from, riseFor(root.pow2().mul(widest)))
            .lessThan(0.5)
            .select(step, step.negate()),
        );
        step.mulAssign(0.5);
      });
      // A low blocker counts for more, which keeps its umbra dark under a high one.
      const weight = root.pow2().pow2().add(0.02).reciprocal().toVar();
      roots.addAssign(root.mul(weight));
      found.addAssign(weight);
    });
  });
  If(found.greaterThan(0), () => {
    const [width, sum] = [roots.div(found).pow2().mul(widest).max(texel).toVar(), float(0).toVar()];
    Loop(SOFT_TAPS, ({ i }) => {
      const away = float(i).add(0.5).div(SOFT_TAPS).sqrt().mul(width).toVar();
      // What is too low to reach this far, such as the floor beside a wall, does not count.
      sum.addAssign(lit(beside(i, away).toVar(), riseFor(away.mul(0.4))));
    });
    share.assign(sum.div(SOFT_TAPS));
  });
}
