// Draws occluders. A pixel that a sheet of triangles touches, and that the sheet's outline does not, lies wholly within
// it. That leaves no crack along shared edges, and never closes a slit, however narrow.
//
// A vertex is x and y in the buffer's pixels and its nearness, all times w, then w. The pool's format is in
// ../../visibility/occluder-mesh.ts.
import { columns, coverAllButSheet, mergeSheet, tileRows } from './coverage';
import { addEdge, beginEdges, eraseEdges, fillEdges } from './spans';

/** Polygons are cut this many pixels outside the buffer, which keeps their numbers small. */
const GUARD: f32 = 2;
const NEAR_SIDE = 4;
/** Two polygons of up to 8 vertices, which clipping uses by turns. */
const POLYGONS = memory.data(288, 16);
let polygon = POLYGONS;
let cornerCount: u32 = 0;
/** Bit `i` is set if the edge from corner `i` to the next is part of the outline. */
let outline: u32 = 0;

let vertices: usize = 0;
let sides: usize = 0;
let facings: usize = 0;
let trianglesDrawn: u32 = 0;

export function takeTrianglesDrawn(): u32 {
  const count = trianglesDrawn;
  trianglesDrawn = 0;
  return count;
}

function insideBy(vertex: v128, side: i32): f64 {
  const w = f32x4.extract_lane(vertex, 3) as f64;
  if (side === NEAR_SIDE) return w - f32x4.extract_lane(vertex, 2);
  const along = ((side & 1) === 0 ? f32x4.extract_lane(vertex, 0) : f32x4.extract_lane(vertex, 1)) as f64;
  return side < 2 ? along + w * GUARD : w * ((((side === 2 ? columns : tileRows) << 3) as f64) + GUARD) - along;
}

/** A bit for each side that a vertex is beyond: left, bottom, right, top and near. */
function sidesBeyond(vertex: v128): u32 {
  const w = v128.shuffle<f32>(vertex, vertex, 3, 3, 3, 3);
  const limits = f32x4.mul(w, f32x4(GUARD, GUARD, ((columns << 3) as f32) + GUARD, ((tileRows << 3) as f32) + GUARD));
  const signed = f32x4.mul(v128.shuffle<f32>(vertex, vertex, 0, 1, 0, 1), f32x4(-1, -1, 1, 1));
  return i32x4.bitmask(f32x4.gt(signed, limits)) | ((i32x4.bitmask(f32x4.gt(vertex, w)) & 4) << 2);
}

/** In doubles, since a long edge cancels to small numbers at the near plane. */
function between(a: v128, b: v128, share: f64): v128 {
  const t = f64x2.splat(share);
  const lowA = f64x2.promote_low_f32x4(a);
  const highA = f64x2.promote_low_f32x4(v128.shuffle<i64>(a, a, 1, 1));
  const low = f64x2.add(lowA, f64x2.mul(f64x2.sub(f64x2.promote_low_f32x4(b), lowA), t));
  const high = f64x2.add(highA, f64x2.mul(f64x2.sub(f64x2.promote_low_f32x4(v128.shuffle<i64>(b, b, 1, 1)), highA), t));
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

function clipTo(side: i32): void {
  const out = polygon === POLYGONS ? POLYGONS + 144 : POLYGONS;
  let count: u32 = 0;
  let edges: u32 = 0;
  for (let i: u32 = 0; i < cornerCount && count < 8; i++) {
    const a = v128.load(polygon + (i << 4));
    const b = v128.load(polygon + (((i + 1) % cornerCount) << 4));
    const byA = insideBy(a, side);
    const byB = insideBy(b, side);
    const onOutline = (outline >> i) & 1;
    if (byA >= 0) {
      edges |= onOutline << count;
      v128.store(out + (count++ << 4), a);
    }
    if (byA >= 0 === byB >= 0) continue;
    // The near plane cuts the surface open; the other cuts lie outside the buffer.
    edges |= (byA < 0 ? onOutline : side === NEAR_SIDE ? 1 : 0) << count;
    v128.store(out + (count++ << 4), between(a, b, byA / (byA - byB)));
  }
  polygon = out;
  cornerCount = min(count, 8);
  outline = edges;
}

/** Makes `polygon` the part of a triangle that is in view, projected. Returns whether there is any. */
function project(a: u32, b: u32, c: u32, edges: u32): bool {
  const beyond: u32 = load<u8>(sides + a) | load<u8>(sides + b) | load<u8>(sides + c);
  polygon = POLYGONS;
  cornerCount = 3;
  outline = edges;
  v128.store(polygon, v128.load(vertices + (a << 4)), 0);
  v128.store(polygon, v128.load(vertices + (b << 4)), 16);
  v128.store(polygon, v128.load(vertices + (c << 4)), 32);
  if (beyond !== 0) for (let side = NEAR_SIDE; side >= 0; side--) if ((beyond & (1 << side)) !== 0) clipTo(side);
  for (let at = polygon; at < polygon + (cornerCount << 4); at += 16) {
    v128.store(at, f32x4.div(v128.load(at), v128.load32_splat(at, 12)));
  }
  return cornerCount >= 3;
}

function corner(index: u32): v128 {
  return v128.load(polygon + ((index < cornerCount ? index : 0) << 4));
}

/** Takes its plane from the three corners, first among them, that span the most. */
function fillPolygon(): void {
  const first = corner(0);
  let farthest = first;
  let widest: f32 = 0;
  let perX: f32 = 0;
  let perY: f32 = 0;
  beginEdges();
  for (let i: u32 = 0; i < cornerCount; i++) {
    addEdge(corner(i), corner(i + 1));
    farthest = f32x4.pmin(farthest, corner(i));
    const u = f32x4.sub(corner(i), first);
    const v = f32x4.sub(corner(i + 1), first);
    const area =
      f32x4.extract_lane(u, 0) * f32x4.extract_lane(v, 1) - f32x4.extract_lane(u, 1) * f32x4.extract_lane(v, 0);
    if (abs(area) <= max<f32>(widest, 64)) continue;
    widest = abs(area);
    perX =
      (f32x4.extract_lane(u, 2) * f32x4.extract_lane(v, 1) - f32x4.extract_lane(v, 2) * f32x4.extract_lane(u, 1)) /
      area;
    perY =
      (f32x4.extract_lane(v, 2) * f32x4.extract_lane(u, 0) - f32x4.extract_lane(u, 2) * f32x4.extract_lane(v, 0)) /
      area;
  }
  const atFirst =
    f32x4.extract_lane(first, 2) - perX * f32x4.extract_lane(first, 0) - perY * f32x4.extract_lane(first, 1);
  fillEdges(perX, perY, widest > 0 ? atFirst : 0, f32x4.extract_lane(farthest, 2));
}

/** 1 if a triangle runs counter-clockwise on the screen, 2 if clockwise, and 0 if it is edge on. */
function facingOf(triangle: usize): u32 {
  const a = v128.load(vertices + (load<u32>(triangle, 0) << 4));
  const u = f32x4.sub(v128.load(vertices + (load<u32>(triangle, 4) << 4)), a);
  const v = f32x4.sub(v128.load(vertices + (load<u32>(triangle, 8) << 4)), a);
  const cross = f32x4.sub(
    f32x4.mul(v128.shuffle<f32>(u, u, 1, 3, 2, 0), v128.shuffle<f32>(v, v, 3, 0, 2, 1)),
    f32x4.mul(v128.shuffle<f32>(u, u, 3, 0, 2, 1), v128.shuffle<f32>(v, v, 1, 3, 2, 0)),
  );
  const terms = f32x4.mul(a, cross);
  const volume = f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 3);
  return volume > 0 ? 1 : volume < 0 ? 2 : 0;
}

/** Or'd into a facing for a triangle that is wholly out of view, and for one that crosses the near plane. */
const OUT_OF_VIEW: u32 = 4;
const CUT: u32 = 8;

function drawSheet(triangles: usize, first: u32, end: u32, facing: u32): void {
  for (let index = first; index < end; index++) {
    if ((load<u8>(facings + index) & ~CUT) !== facing) continue;
    const at = triangles + index * 24;
    if (project(load<u32>(at, 0), load<u32>(at, 4), load<u32>(at, 8), 0)) fillPolygon();
    trianglesDrawn++;
  }
  for (let index = first; index < end; index++) {
    const state: u32 = load<u8>(facings + index);
    if ((state & ~CUT) !== facing) continue;
    const at = triangles + index * 24;
    let edges: u32 = 0;
    for (let edge: u32 = 0; edge < 3; edge++) {
      const other = load<u32>(at + (edge << 2), 12);
      if (other < first || other >= end || (load<u8>(facings + other) & 3) !== facing) edges |= 1 << edge;
    }
    if ((edges === 0 && (state & CUT) === 0) || !project(load<u32>(at, 0), load<u32>(at, 4), load<u32>(at, 8), edges))
      continue;
    for (let rest = outline; rest !== 0; rest &= rest - 1) {
      beginEdges();
      addEdge(corner(ctz(rest)), corner(ctz(rest) + 1));
      eraseEdges();
    }
  }
  mergeSheet();
}

/** `scratch` has 17 bytes for each vertex and one for each triangle. Returns whether all the vertices are finite. */
function transform(points: usize, count: u32, matrix: usize, scratch: usize): bool {
  vertices = scratch;
  sides = vertices + (count << 4);
  facings = sides + count;
  let finite = i32x4.splat(-1);
  for (let i: u32 = 0; i < count; i++) {
    const point = points + i * 12;
    const xy = f32x4.add(
      f32x4.mul(v128.load(matrix, 0), v128.load32_splat(point, 0)),
      f32x4.mul(v128.load(matrix, 16), v128.load32_splat(point, 4)),
    );
    const vertex = f32x4.add(
      xy,
      f32x4.add(f32x4.mul(v128.load(matrix, 32), v128.load32_splat(point, 8)), v128.load(matrix, 48)),
    );
    finite = v128.and(finite, f32x4.lt(f32x4.abs(vertex), f32x4.splat(1e12)));
    v128.store(vertices + (i << 4), vertex);
    store<u8>(sides + i, sidesBeyond(vertex));
  }
  return i32x4.all_true(finite);
}

/** Draws a mesh of the pool through four columns. `drawn` has the facings that are solid: 1, 2 or both. */
export function drawOccluder(mesh: usize, matrix: usize, drawn: u32, scratch: usize): void {
  const vertexCount = load<u32>(mesh, 0);
  const triangleCount = load<u32>(mesh, 4);
  const triangles = mesh + 16 + vertexCount * 12;
  if (!transform(mesh + 16, vertexCount, matrix, scratch)) return;
  for (let index: u32 = 0; index < triangleCount; index++) {
    const at = triangles + index * 24;
    const a: u32 = load<u8>(sides + load<u32>(at, 0));
    const b: u32 = load<u8>(sides + load<u32>(at, 4));
    const c: u32 = load<u8>(sides + load<u32>(at, 8));
    const cut: u32 = ((a | b | c) & (1 << NEAR_SIDE)) !== 0 ? CUT : 0;
    store<u8>(facings + index, facingOf(at) | ((a & b & c) !== 0 ? OUT_OF_VIEW : cut));
  }
  const sheets = triangles + triangleCount * 24;
  for (let sheet = sheets; sheet < sheets + (load<u32>(mesh, 8) << 3); sheet += 8) {
    if ((drawn & 1) !== 0) drawSheet(triangles, load<u32>(sheet, 0), load<u32>(sheet, 4), 1);
    if ((drawn & 2) !== 0) drawSheet(triangles, load<u32>(sheet, 0), load<u32>(sheet, 4), 2);
  }
}

/** Hides all that is outside a polygon. A fan of triangles covers it, and a little more where it is concave. */
export function coverOutside(points: usize, count: u32, matrix: usize, scratch: usize): void {
  if (!transform(points, count, matrix, scratch)) return;
  for (let i: u32 = 2; i < count; i++) if (project(0, i - 1, i, 0)) fillPolygon();
  coverAllButSheet();
}
