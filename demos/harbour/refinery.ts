import type { Material, Vec3 } from 'cyclorama';
import { type Kit, spread } from './kit.ts';

function tank(kit: Kit, radius: number, height: number): void {
  const { white, red, yellow } = kit.paints;
  const width = 2 * radius;
  kit.stand(kit.shapes.drum, white, [0, 0, 0], [width, height, width]);
  kit.stand(kit.shapes.drum, red, [0, height - 2.6, 0], [width + 0.15, 1, width + 0.15]);
  kit.stand(kit.shapes.cone, white, [0, height, 0], [width, radius / 6, width]);
  kit.railing(height, radius - 0.2);
  for (const y of spread(0, height, height * 4)) {
    const angle = y / radius;
    const tread: Vec3 = [(radius + 0.6) * Math.cos(angle), y, (radius + 0.6) * Math.sin(angle)];
    kit.block(yellow, tread, [1.2, 0.12, 0.45]).rotateY(-angle);
  }
}

function gasSphere(kit: Kit, paint: Material, radius: number): void {
  kit.stand(kit.shapes.ball, paint, [0, 2, 0], [2 * radius, 2 * radius, 2 * radius]);
  const leg = (i: number, y: number): Vec3 => [
    radius * Math.cos(i * 0.2 * Math.PI),
    y,
    radius * Math.sin(i * 0.2 * Math.PI),
  ];
  for (let i = 0; i < 10; i++) {
    kit.beam(kit.paints.frame, leg(i, 0), leg(i, radius + 2), 0.6, kit.shapes.pipe);
    kit.beam(kit.paints.frame, leg(i, 0), leg(i + 1, radius * 0.7), 0.2);
    kit.beam(kit.paints.frame, leg(i + 1, 0), leg(i, radius * 0.7), 0.2);
  }
  kit.stand(kit.shapes.drum, kit.paints.frame, [0, 2 * radius + 1.6, 0], [4, 0.5, 4]);
  kit.railing(2 * radius + 2.1, 1.9);
}

function column(kit: Kit, width: number, height: number): void {
  const { steel, frame, copper } = kit.paints;
  kit.stand(kit.shapes.drum, steel, [0, 0, 0], [width, height, width]);
  kit.stand(kit.shapes.ball, steel, [0, height - width / 2, 0], [width, width, width]);
  kit.beam(copper, [width / 2 + 0.6, 0, 0], [width / 2 + 0.6, height, 0], 0.7, kit.shapes.pipe);
  for (let y = 8; y < height; y += 7) {
    kit.stand(kit.shapes.drum, frame, [0, y, 0], [width + 3, 0.2, width + 3]);
    kit.railing(y + 0.2, width / 2 + 1.4);
  }
  for (let y = 0.5; y < height; y += 0.5) kit.block(frame, [0, y, width / 2 + 0.2], [0.7, 0.08, 0.08]);
}

function chimney(kit: Kit, height: number): void {
  const band = height / 8;
  for (let i = 0; i < 8; i++) {
    kit.stand(kit.shapes.drum, i > 2 && i % 2 ? kit.paints.red : kit.paints.white, [0, i * band, 0], [3.6, band, 3.6]);
  }
  kit.stand(kit.shapes.drum, kit.paints.dark, [0, height, 0], [2.8, 0.4, 2.8]);
}

/** Open steelwork, with a vessel in most bays. */
function processUnit(kit: Kit, bays: number, floors: number): void {
  const { frame, yellow, steel, copper, white } = kit.paints;
  const [length, storey] = [6 * bays, 4.5];
  for (let floor = 0; floor < floors; floor++) {
    const [low, high] = [floor * storey, (floor + 1) * storey];
    kit.block(frame, [length / 2, high, 0], [length + 0.6, 0.25, 10.6]);
    for (const z of [-5, 5]) {
      for (const x of spread(0, length, bays + 1)) kit.block(frame, [x, low, z], [0.45, storey, 0.45]);
      for (const x of spread(0, length, 4 * bays + 1)) kit.block(yellow, [x, high, z], [0.09, 1.3, 0.09]);
      kit.block(yellow, [length / 2, high + 1.3, z], [length, 0.1, 0.1]);
      kit.beam(frame, [0, floor % 2 ? low : high, z], [6, floor % 2 ? high : low, z], 0.25);
    }
    for (const x of spread(3, length - 3, bays)) {
      const paint = kit.random.pick([steel, copper, white]);
      if (kit.random.next() < 0.8) kit.beam(paint, [x, high + 1.6, -4], [x, high + 1.6, 4], 2.6, kit.shapes.drum);
    }
  }
}

/** Runs along x. */
function pipeRack(kit: Kit, length: number): void {
  const { frame, steel, copper, yellow, red, white } = kit.paints;
  for (const x of spread(0, length, Math.round(length / 5))) {
    for (const z of [-2.6, 2.6]) kit.block(frame, [x, 0, z], [0.35, 6.5, 0.35]);
    for (const y of [4, 6]) kit.block(frame, [x, y, 0], [0.3, 0.3, 5.6]);
  }
  for (const y of [4.6, 6.6]) {
    for (const z of spread(-2, 2, 6)) {
      const paint = kit.random.pick([steel, steel, copper, yellow, red, white]);
      kit.beam(paint, [-1, y, z], [length + 1, y, z], 0.55, kit.shapes.pipe);
    }
  }
}

export function buildRefinery(kit: Kit): void {
  const { steel, copper } = kit.paints;
  kit.group('refinery', [0, 0, 0], () => {
    for (const x of [-107, -82]) kit.group('tank', [x, 0, -4], () => tank(kit, 10.5, 12));
    for (const x of [-112, -94, -76]) kit.group('tank', [x, 0, 30], () => tank(kit, 6, 7));
    kit.group('gas sphere', [-55, 0, -3], () => gasSphere(kit, steel, 8.5));
    kit.group('gas sphere', [-32, 0, -3], () => gasSphere(kit, copper, 8.5));
    for (const z of [-21, -54]) kit.group('pipe rack', [-118, 0, z], () => pipeRack(kit, 96));
    kit.group('process unit', [-116, 0, -38], () => processUnit(kit, 6, 4));
    kit.group('process unit', [-62, 0, -67], () => processUnit(kit, 6, 3));
    for (const [i, height] of [38, 47, 31, 42, 25].entries()) {
      kit.group('column', [-70 + 10.5 * i, 0, -37], () => column(kit, 3 + height / 25, height));
    }
    for (const x of [-110, -96, -82]) kit.group('chimney', [x, 0, -68], () => chimney(kit, 54));
  });
}
