import { creaseNormals, GROUPED_CREASE_ANGLE } from '../../geometry/normals.ts';
import type { ObjDocument } from './document.ts';

type Visit = (page: Int32Array, first: number, count: number, group: number) => void;

/**
 * Gives normals to the faces that lack them. All parts are smoothed together, so that no seam shows where a group
 * or a material ends. A `creaseAngle` from the user overrides the file's smoothing groups.
 */
export function addMissingNormals(document: ObjDocument, creaseAngle: number | undefined): void {
  let faceCount = 0;
  let cornerCount = 0;
  forEachBareFace(document, (_page, _first, count) => {
    faceCount++;
    cornerCount += count;
  });
  if (faceCount === 0) return;

  const corners = new Uint32Array(cornerCount);
  const starts = new Uint32Array(faceCount + 1);
  const groups = new Uint32Array(faceCount);
  let face = 0;
  forEachBareFace(document, (page, first, count, group) => {
    for (let i = 0; i < count; i++) corners[starts[face] + i] = page[first + i * 3] - 1;
    groups[face] = group;
    starts[face + 1] = starts[face] + count;
    face++;
  });

  const positions = document.positions.values.subarray(0, document.positions.count * 3);
  const hasGroups = document.smoothingGroups.size > 1;
  const { normals, ofCorner } =
    creaseAngle === undefined
      ? creaseNormals({ positions, corners, starts, groups }, hasGroups ? GROUPED_CREASE_ANGLE : undefined)
      : creaseNormals({ positions, corners, starts }, creaseAngle);

  const pool = document.normals;
  let corner = 0;
  forEachBareFace(document, (page, first, count) => {
    for (let i = 0; i < count; i++) page[first + i * 3 + 2] = pool.count + 1 + ofCorner[corner++];
  });
  if (pool.count > 0) pool.append(normals);
  else Object.assign(pool, { values: normals, count: normals.length / 3 });
}

function forEachBareFace({ parts, normals }: ObjDocument, visit: Visit): void {
  const { values, count: listed } = normals;
  for (const part of parts) {
    if (part.topology !== 'triangles') continue;
    for (const { page, start, end } of part.runs) {
      let group = 0;
      for (let at = start; at < end; ) {
        const count = page[at++];
        if (count < 0) {
          group = ~count;
          continue;
        }
        let bare = false;
        for (let i = 0; i < count && !bare; i++) {
          const n = page[at + i * 3 + 2] * 3;
          bare = n === 0 || n > listed * 3 || (values[n - 3] === 0 && values[n - 2] === 0 && values[n - 1] === 0);
        }
        if (bare) visit(page, at, count, group);
        at += count * 3;
      }
    }
  }
}
