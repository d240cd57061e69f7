import { type Material, material, type Vec3 } from 'cyclorama';
import { type Kit, spread } from './kit.ts';
import { QUAY, WATER_LEVEL } from './land.ts';

const LIVERIES = ['#c8452f', '#e07b28', '#e8b93c', '#1f6fa8', '#2a9d9a', '#27496d', '#e6e2d8', '#8c2f39', '#5a9a58'];
const [LENGTH, HEIGHT, WIDTH] = [12, 2.6, 2.4];

/** Lies along x. */
function container(kit: Kit, paint: Material, base: Vec3): void {
  kit.group('container', base, () => {
    kit.block(paint, [0, 0.08, 0], [LENGTH, HEIGHT - 0.16, WIDTH - 0.16]);
    for (const x of spread(-LENGTH / 2, LENGTH / 2, 11)) kit.block(paint, [x, 0.02, 0], [0.4, HEIGHT - 0.04, WIDTH]);
  });
}

function stacks(kit: Kit, liveries: Material[], [x, y, z]: Vec3, rows: number, tallest: number): void {
  const usual = kit.random.pick(liveries);
  for (let row = 0; row < rows; row++) {
    for (let tier = kit.random.int(Math.max(0, tallest - 3), tallest - 1); tier >= 0; tier--) {
      const paint = kit.random.next() < 0.5 ? usual : kit.random.pick(liveries);
      container(kit, paint, [x, y + tier * HEIGHT, z + (row - (rows - 1) / 2) * (WIDTH + 0.2)]);
    }
  }
}

/** Stands on the quay, and reaches over the water to +z. */
function crane(kit: Kit, load: Material, reach: number): void {
  const { red, white, dark, glass } = kit.paints;
  for (const x of [-7, 7]) {
    for (const z of [-6, 6]) {
      kit.block(red, [x, 0, z], [1.3, 32, 1.3]);
      kit.block(dark, [x, 0, z], [4, 1.4, 1.6]);
      kit.beam(red, [x, 32, z], [x / 4, 49, 5], 0.8);
    }
    for (const y of [12, 31]) kit.block(red, [x, y, 0], [1.1, 1.2, 12]);
    kit.beam(red, [x, 13, -6], [x, 31, 6], 0.7);
  }
  for (const z of [-6, 6]) for (const y of [3, 31]) kit.block(red, [0, y, z], [14, 1.3, 1.1]);
  kit.block(red, [0, 48.4, 5], [4.6, 1, 1]);
  const joints = spread(-18, 40, 21);
  for (const x of [-1.8, 1.8]) {
    for (const y of [32.3, 35]) kit.block(white, [x, y, 11], [0.55, 0.55, 58]);
    for (const [i, z] of joints.slice(1).entries()) {
      kit.beam(white, [x, i % 2 ? 35 : 32.6, joints[i]], [x, i % 2 ? 32.6 : 35, z], 0.3);
    }
    for (const z of [-17, 22, 38]) kit.beam(white, [x, 49, 5], [x, 35, z], 0.22);
    kit.beam(dark, [x * 2, 32, reach], [x * 2, 24 + HEIGHT, reach], 0.12);
  }
  for (const z of joints) kit.block(white, [0, 35, z], [3.6, 0.3, 0.3]);
  kit.block(white, [0, 35.5, -11], [6, 4, 9]);
  kit.block(dark, [0, 31.5, reach], [8, 0.8, 3]);
  kit.block(glass, [0, 29.4, reach - 3], [2.4, 2.4, 2.4]);
  container(kit, load, [0, 24, reach]);
}

function ship(kit: Kit, liveries: Material[]): void {
  const { red, white, glass, dark, yellow, frame } = kit.paints;
  const navy = material({ color: '#18304f', roughness: 0.35, clearcoat: 1 });
  const hull = (paint: Material, y: number, height: number, beam: number): void => {
    kit.block(paint, [0, y, 0], [130, height, beam]);
    kit.stand(kit.shapes.drum, paint, [65, y, 0], [48, height - 0.02, beam]);
    kit.stand(kit.shapes.drum, paint, [-65, y, 0], [14, height - 0.02, beam]);
  };
  hull(red, -1, 2.6, 23.6);
  hull(navy, 1.6, 5.4, 24);
  hull(white, 7, 0.6, 24.3);
  hull(frame, 7.6, 0.2, 23);
  for (const x of spread(-38, 58, 8)) stacks(kit, liveries, [x, 7.8, 0], 8, 5);
  for (let deck = 0; deck < 6; deck++) {
    const y = 7.8 + 3 * deck;
    kit.block(white, [-54, y, 0], [11, 2.8, 17]);
    kit.block(white, [-54, y + 2.8, 0], [12.4, 0.2, deck > 3 ? 24 : 19]);
    for (const z of spread(-7, 7, 8)) kit.block(glass, [-54, y + 1.2, z], [11.1, 0.9, deck === 5 ? 1.8 : 1]);
    for (const x of spread(-57.5, -50.5, 4)) kit.block(glass, [x, y + 1.2, 0], [1, 0.9, 17.1]);
  }
  kit.stand(kit.shapes.drum, yellow, [-65, 7.8, 0], [5, 19, 6]);
  kit.stand(kit.shapes.drum, dark, [-65, 26.8, 0], [5, 1.6, 6]);
  kit.beam(white, [-54, 25, 0], [-54, 33, 0], 0.5, kit.shapes.pipe);
  kit.beam(white, [80, 7.8, 0], [80, 18, 0], 0.5, kit.shapes.pipe);
}

function lorry(kit: Kit, load: Material): void {
  const { white, dark, glass } = kit.paints;
  container(kit, load, [0, 1.3, 0]);
  kit.block(dark, [1.2, 0.8, 0], [14.6, 0.5, 2]);
  kit.block(white, [7.6, 1, 0], [2.2, 2.6, 2.4]);
  kit.block(glass, [8, 2.3, 0], [1.5, 0.9, 2.45]);
  for (const x of [-5, -3.7, 4.5, 7.6]) kit.beam(dark, [x, 0.55, -1.25], [x, 0.55, 1.25], 1.1, kit.shapes.pipe);
}

export function buildTerminal(kit: Kit): void {
  const liveries = LIVERIES.map((color) => material({ color, roughness: 0.5 }));
  kit.group('terminal', [0, 0, 0], () => {
    for (const z of spread(-66, 0, 4)) {
      for (const x of spread(3, 120, 10))
        stacks(kit, liveries, [x, 0, z], 7, kit.random.int(z > -10 ? 2 : 4, z > -10 ? 4 : 7));
    }
    for (const [i, x] of [2, 43, 84].entries()) {
      kit.group('crane', [x, 0, QUAY - 9], () => crane(kit, liveries[2 * i], 20 + 6 * i));
    }
    for (const x of [-70, -8, 40, 104]) kit.group('lorry', [x, 0.1, 19.5], () => lorry(kit, kit.random.pick(liveries)));
    for (const x of [-36, 66])
      kit.group('lorry', [x, 0.1, 14.5], () => lorry(kit, kit.random.pick(liveries))).rotateY(Math.PI);
    kit.group('ship', [26, WATER_LEVEL, QUAY + 17], () => ship(kit, liveries));
  });
}
