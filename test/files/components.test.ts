// Components that a reader puts on nodes.
import { join } from 'node:path';
import { Components, defineComponent, definePlugin, field, Mesh, Readers } from 'cyclorama';
import { Body, Collider, Joint } from 'cyclorama/physics';
import { save } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { emptyModel } from '../../src/files/model-data.ts';
import { expectClose, textOf, validatorOf } from '../saving/kit.ts';
import { failure, folderWith, open, testEngine } from './support.ts';

const Wiring = defineComponent('Wiring', {
  links: field.list(field.record({ to: field.node(), ohms: field.number({ min: 0 }) })),
  sheath: field.optional(field.asset('geometry')),
});

/** An engine that opens `.nodes` files, whose text is their list of nodes. */
async function reading(nodes, options?, settings?) {
  const folder = folderWith({ 'a.nodes': JSON.stringify(nodes) });
  let reads = 0;
  const plugin = definePlugin({
    name: 'nodes',
    setup(context) {
      context.add(Components, Wiring);
      context.add(Readers, {
        name: 'nodes',
        extensions: ['.nodes'],
        version: '1',
        async read(file) {
          reads++;
          const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
          const geometries = [{ topology: 'triangles', origin: [0, 0, 0], positions }];
          return {
            ...emptyModel('nodes'),
            geometries,
            nodes: JSON.parse(new TextDecoder().decode(await file.bytes())),
          };
        },
      });
    },
  });
  const start = () => testEngine({ plugins: [plugin], ...settings });
  const made = await start();
  return { ...made, folder, start, reads: () => reads, load: () => made.engine.load(join(folder, 'a.nodes'), options) };
}

const WIRED = [
  { name: 'switch', parent: -1, components: { Wiring: { links: [{ to: 1, ohms: 2 }], sheath: 0 } } },
  { name: 'lamp', parent: -1, mesh: { geometry: 0 } },
];

test("each instance and each clone refers to its own nodes, and all share the model's assets", async () => {
  const { load } = await reading(WIRED);
  const first = await load();
  for (const root of [first, await load(), first.clone()]) {
    const { links, sheath } = root.find('switch').get(Wiring);
    expect(links[0].to === root.find('lamp')).toBe(true);
    expect(sheath === first.find('lamp').get(Mesh).geometry).toBe(true);
  }
});

test('they come back from the cache', async () => {
  const { load, start, folder, reads } = await reading(WIRED, {}, { cache: { folder: folderWith({}) } });
  await load();
  const root = await (await start()).engine.load(join(folder, 'a.nodes'));
  expect([reads(), root.find('switch').get(Wiring).links[0].to.name]).toEqual([1, 'lamp']);
});

test('a bad value names the file and the node, and an unknown component is a warning', async () => {
  const bad = await reading([{ name: 'switch', parent: -1, components: { Wiring: { links: [{ to: 7 }] } } }]);
  expect((await failure(bad.load())).message).toMatch(
    /a\.nodes: node "switch": Wiring\.links\[0\]\.to: 7 is not valid/,
  );
  expect(bad.world.roots).toHaveLength(0);
  const odd = await reading([{ name: 'switch', parent: -1, components: { Plumbing: {} } }]);
  await odd.load();
  expect(odd.warnings).toEqual([expect.stringContaining('"Plumbing" is not known')]);
});

test('units and axes reach the lengths and velocities that no transform does', async () => {
  const Joint_ = { type: 'slider', min: -200, max: 500, otherFrame: { position: [0, 0, 1000] } };
  const limits = [
    { kind: 'linear', axes: [0], max: 100 },
    { kind: 'angular', axes: [0], max: 1 },
  ];
  const { load } = await reading(
    [
      { name: 'top', parent: -1, components: { Body: { velocity: [0, 0, 2000] }, Joint: Joint_ } },
      { name: 'inner', parent: 0, components: { Body: { velocity: [0, 0, 2000] }, Joint: { type: 'custom', limits } } },
    ],
    { units: 'mm', up: 'z' },
  );
  const root = await load();
  const [top, inner] = [root.find('top'), root.find('inner')];
  expectClose(top.get(Body).velocity, [0, 2, 0]);
  expectClose(inner.get(Body).velocity, [0, 0, 2]);
  expect(top.get(Joint)).toMatchObject({ min: -0.2, max: 0.5 });
  expectClose(top.get(Joint).otherFrame.position, [0, 1, 0]);
  expectClose(top.get(Joint).otherFrame.rotation, top.rotation);
  expect(inner.get(Joint).limits.map(({ max }) => max)).toEqual([0.1, 1]);
});

test("a world file holds only what differs from a model's own physics", async () => {
  const folder = folderWith({});
  const { engine, root } = await open('examples/swing.gltf');
  const options = { copy: 'all' };
  expect(JSON.parse(await textOf(engine, folder, options)).nodes[0].parts).toBeUndefined();
  root.find('crate').set(Body, { mass: 3 });
  root.find('hammer').set(Joint, { other: root.find('floor') });
  root.find('floor').set(Collider, { geometry: root.find('crate').get(Collider).geometry });
  root.find('head').remove(Collider);
  const text = await textOf(engine, folder, options);
  expect(validatorOf()(text)).toEqual([]);
  expect(JSON.parse(text).nodes[0].parts.crate.components).toEqual({ Body: { mass: 3 } });
  await save(engine, join(folder, 'a.world.json'), options);
  const back = (await open(join(folder, 'a.world.json'))).root;
  expect(back.find('crate').get(Body).mass).toBe(3);
  expect(back.find('hammer').get(Joint)).toMatchObject({ type: 'hinge', other: { name: 'floor' } });
  expect(back.find('floor').get(Collider).geometry === back.find('crate').get(Mesh).geometry).toBe(true);
  expect(back.find('head').has(Collider)).toBe(false);
});
