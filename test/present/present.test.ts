import { join } from 'node:path';
import { box, Camera, Cut, createEngine, Look, Mesh, raycast } from 'cyclorama';
import { cameras, TourCamera } from 'cyclorama/cameras';
import { input } from 'cyclorama/input';
import {
  anchorOn,
  cornerNear,
  Exploded,
  Measurement,
  measured,
  Note,
  present,
  Slide,
  Slides,
  slideState,
  slidesOf,
} from 'cyclorama/present';
import { encode, save } from 'cyclorama/saving';
import { HudText, Label, ui } from 'cyclorama/ui';
import { expect, it, onTestFinished } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { folderWith } from '../support/command.ts';

async function start(...more) {
  const engine = await createEngine({ plugins: [present(), ui(), ...more] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const cube = (name, parent, position) => world.spawn({ name, parent, position }, Mesh({ geometry: box() }));
  return { engine, world, cube, drawnAt: (node) => node.drawnMatrix.slice(12, 15) };
}

it('draws each part away from the middle, level by level, and changes nothing that is saved', async () => {
  const { engine, world, cube, drawnAt } = await start();
  const whole = world.spawn({ position: [10, 0, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], scale: 2 });
  const pair = world.spawn({ parent: world.spawn({ parent: whole }), position: [-2, 0, 0] });
  const parts = [cube('a', pair, [0, -1, 0]), cube('b', pair, [0, 1, 0]), cube('c', pair.parent, [2, 0, 0])];
  const places = parts.map(({ worldPosition }) => worldPosition);
  whole.set(Exploded, { amount: 0.5 });
  const text = async () => (await encode(engine, 'a.world.json')).files.get('a.world.json').text();
  const before = await text();
  engine.step();
  for (const [at, part] of parts.entries())
    expectNear(
      drawnAt(part),
      places[at].map((value, axis) => value + 0.5 * (value - [10, 0, 0][axis])),
      1e-9,
    );
  expect(await text()).toBe(before);
  expect(raycast(world, [10, 9, -6], [0, -1, 0]).node).toBe(parts[2]);

  whole.set(Exploded, { levels: 1 });
  engine.step();
  expectNear(drawnAt(parts[1]), [10, 2, 6], 1e-9);
  parts[2].setPosition(6, 0, 0);
  engine.step();
  expectNear(drawnAt(parts[2]), [10, 0, -16], 1e-9);
  whole.remove(Exploded);
  engine.step();
  expect(parts.map(drawnAt)).toEqual(parts.map(({ worldPosition }) => worldPosition));
});

it('measures between corners at full detail, far from the origin, as the parts move and whether or not they are exploded', async () => {
  const { engine, world, cube } = await start();
  const site = world.spawn({ position: [5e6, 0, 5e6] });
  const [a, b] = [cube('a', site, [0, 0, 0]), cube('b', site, [3, 0, 4])];
  const corner = (x, z) => {
    const hit = raycast(world, [5e6 + x - 0.01, 9, 5e6 + z - 0.02], [0, -1, 0]);
    expect(cornerNear(hit, 0.02)).toBeUndefined();
    return anchorOn(hit.node, cornerNear(hit, 0.03));
  };
  const [from, to] = [corner(0.5, 0.5), corner(3.5, 4.5)];
  const distance = world.spawn({}, Measurement({ points: [from, to] }));
  const angle = world.spawn({}, Measurement({ points: [to, from, { node: a, point: [9, 0.5, 0.5] }] }));
  const labels = () => {
    engine.step();
    return world.query(Label).map((node) => node.get(Label).text);
  };
  expect(measured(distance).value).toBeCloseTo(5, 8);
  expect(measured(angle).value).toBeCloseTo(Math.atan2(4, 3), 8);
  site.set(Exploded, {});
  expect(labels()).toEqual(['5 m', '53.1°']);
  b.setPosition(0.3048, 0, 0);
  expect(labels()).toEqual(['304.8 mm', '0.0°']);
  distance.set(Measurement, { unit: 'in' });
  expect(labels()[0]).toBe('12 in');
  expect(raycast(world, [5e6 + 0.5, 9, 5e6 + 0.5], [0, -1, 0])?.node.parent ?? site).toBe(site);
  b.destroy();
  expect([labels(), measured(distance)]).toEqual([[], null]);
});

it('opens and closes a note by a click on its label, for this participant alone', async () => {
  const { engine, world } = await start();
  const note = world.spawn({}, Label({ text: 'Valve' }), Note({ text: '<b>Shut</b> it first' }));
  const shown = [];
  for (let click = 0; click < 3; click++) {
    engine.step();
    shown.push(note.drawn(Label).text);
    world.events.emit(Label.events.click, 'mouse', note);
  }
  expect(shown).toEqual(['Valve …', 'Valve\n<b>Shut</b> it first', 'Valve …']);
  expect(note.get(Label).text).toBe('Valve');
});

async function lesson() {
  const { engine, world, cube } = await start();
  const body = world.spawn({ name: 'body' });
  const [skin, heart] = [cube('skin', body, [-1, 0, 0]), cube('heart', body, [1, 0, 0])];
  const add = (name, caption) =>
    world.spawn({ name }, Camera({ viewpoint: true }), Slide({ caption, ...slideState(world) }));
  add('whole', 'All of it');
  skin.visible = false;
  const cut = world.spawn({ name: 'cut', position: [0, 0, 2] }, Cut());
  add('open', '');
  skin.visible = true;
  cut.setPosition(0, 0, 3);
  body.set(Exploded, { amount: 2 });
  heart.set(Look, { isolate: true });
  add('apart', 'Apart');
  const path = join(folderWith(), 'lesson.world.json');
  await save(engine, path);
  const reopened = await start(input(), cameras());
  await reopened.engine.load(path);
  const find = (name) => reopened.world.find(name);
  const looks = () => [
    find('skin').shown,
    find('cut').shown && reopened.drawnAt(find('cut'))[2],
    reopened.drawnAt(find('heart'))[0],
    find('heart').drawn(Look).isolate,
    reopened.world.query(HudText)[0]?.get(HudText).text,
  ];
  return { ...reopened, find, looks };
}
const LOOKS = [
  [true, false, 1, null, 'All of it'],
  [false, 2, 1, null, undefined],
  [true, 3, 3, true, 'Apart'],
];

it('shows each slide of a reopened world as it was made, and then the world as it is', async () => {
  const { engine, world, find, looks } = await lesson();
  const slides = engine.get(Slides);
  for (const [at, expected] of LOOKS.entries()) {
    expect(slides.next()).toBe(true);
    for (let frame = 0; frame < 10; frame++) engine.step(0.1);
    expect([engine.observer.camera, looks()]).toEqual([slidesOf(world)[at], expected]);
  }
  expect(slides.next()).toBe(false);
  slides.show(find('open'));
  engine.step(0.4);
  slides.show(null);
  engine.step();
  expect(looks()).toEqual([true, 3, 3, true, undefined]);
  find('apart').setParent(find('apart').parent, { before: find('whole') });
  expect(slidesOf(world).map(({ name }) => name)).toEqual(['apart', 'whole', 'open']);
});

it('follows a tour from slide to slide', async () => {
  const { engine, world, looks } = await lesson();
  engine.observer.camera = world.spawn({}, Camera(), TourCamera({ stops: slidesOf(world), travel: 1, wait: 2 }));
  const seen = [];
  for (let frame = 0; frame < 90; frame++) {
    engine.step(0.1);
    if (frame % 30 === 15) seen.push(looks());
  }
  expect(seen).toEqual(LOOKS);
});
