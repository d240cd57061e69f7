// Random worlds, and answers found by brute force with three.js's own maths.
import { Box3, Matrix4, Quaternion, Ray, Triangle, Vector3 } from 'three';
import {
  box,
  geometry,
  InSector,
  Mesh,
  material,
  plane,
  Random,
  Sector,
  sphere,
  torus,
  World,
} from '../../src/index.ts';

export const FAR = [5e6, 300, -4e6];

export function randomWorld(seed: number, centre = [0, 0, 0]) {
  const random = new Random(seed);
  const world = new World();
  const numbers = (count: number, reach: number) => Array.from({ length: count }, () => random.range(-reach, reach));
  const near = (reach: number) => numbers(3, reach).map((value, axis) => value + centre[axis]);
  const turn = () => new Quaternion(...numbers(4, 1)).normalize().toArray();
  const soup = geometry({ positions: numbers(9 * 60, 1) });
  const shapes = [box(1, 2, 3), sphere(1, { segments: 12 }), torus(1, 0.3, { segments: 12 }), plane(3, 3), soup];
  const materials = [null, material(), material(), material({ doubleSided: true })];
  const sectors = [null, null, null, world.spawn({}, Sector())];
  const root = world.spawn({ position: centre });
  let nodes = [];
  const spawn = () => {
    const parent = nodes.length > 0 && random.next() < 0.3 ? random.pick(nodes) : root;
    const scale = [0, 1, 2].map(() => random.range(0.4, 1.6) * (random.next() < 0.2 ? -1 : 1));
    const position = numbers(3, parent === root ? 8 : 2);
    nodes.push(
      world.spawn(
        { parent, position, rotation: turn(), scale },
        Mesh({ geometry: random.pick(shapes), material: random.pick(materials) }),
      ),
    );
  };
  const edits = [
    spawn,
    (node) => node.setPosition(...numbers(3, 8)),
    (node) => node.setRotation(...turn()),
    (node) => node.setPosition(Number.NaN, 0, 0),
    (node) => node.setParent(root),
    (node) => node.set(Mesh, { geometry: random.pick(shapes) }),
    (node) => node.set(InSector, { sector: random.pick(sectors) }),
    (node) => node.override({ position: numbers(3, 8) }),
    (node) => node.override({ visible: random.next() < 0.5 }),
    (node) => Object.assign(node, { visible: !node.visible }),
    (node) => node.destroy(),
    () => soup.set({ positions: numbers(9 * 60, random.range(0.5, 2)) }),
  ];
  for (let i = 0; i < 60; i++) spawn();
  const edit = () => {
    random.pick(edits)(random.pick(nodes));
    nodes = nodes.filter((node) => node.alive);
  };
  return { world, random, numbers, near, turn, edit, sectors, anyNode: () => random.pick(nodes) };
}

/** Relative to `centre`. */
export function matrixOf(node, centre) {
  const shift = new Matrix4().makeTranslation(new Vector3(...centre).negate());
  const { origin } = node.drawn(Mesh).geometry.values;
  return shift.multiply(new Matrix4().fromArray(node.drawnMatrix)).multiply(new Matrix4().makeTranslation(...origin));
}

export function trianglesOf(node, centre) {
  const { values, triangleCount } = node.drawn(Mesh).geometry;
  const matrix = matrixOf(node, centre);
  const corner = (i) => new Vector3().fromArray(values.positions, 3 * (values.indices?.[i] ?? i)).applyMatrix4(matrix);
  return Array.from(
    { length: triangleCount },
    (_, i) => new Triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)),
  );
}

export function boxOf(node, centre) {
  const { min, max } = node.drawn(Mesh).geometry.bounds;
  return new Box3(new Vector3(...min), new Vector3(...max)).applyMatrix4(matrixOf(node, centre));
}

export function shownIn(world, sector) {
  const sectorOf = (node) => (node ? (node.has(InSector) ? node.get(InSector).sector : sectorOf(node.parent)) : null);
  return world
    .query(Mesh)
    .filter((node) => node.shown && node.drawnMatrix.every(Number.isFinite) && sectorOf(node) === sector);
}

/** The first hit on each of `nodes`, nearest first. */
export function bruteHits(
  nodes,
  origin,
  direction,
  { backFaces = true, minDistance = 0, maxDistance = Infinity } = {},
) {
  const ray = new Ray(new Vector3(), new Vector3(...direction).normalize());
  const byDistance = (a, b) => a.distance - b.distance;
  const firstOn = (node) => {
    const handedness = Math.sign(matrixOf(node, origin).determinant());
    const hits = trianglesOf(node, origin).flatMap((corners, triangle) => {
      const distance = ray.intersectTriangle(corners.a, corners.b, corners.c, false, new Vector3())?.length();
      if (!(distance >= minDistance && distance <= maxDistance)) return [];
      const normal = corners.getNormal(new Vector3());
      const towards = -Math.sign(normal.dot(ray.direction));
      const front = towards === handedness;
      return front || backFaces || node.get(Mesh).material?.values.doubleSided !== false
        ? [{ node, distance, triangle, front, normal: normal.multiplyScalar(towards) }]
        : [];
    });
    return hits.sort(byDistance).slice(0, 1);
  };
  return nodes.flatMap(firstOn).sort(byDistance);
}

export const ids = (nodes) => nodes.map(({ id }) => id);
