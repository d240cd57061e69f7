import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Camera, Components, clipsOf, Environment, Light, Mesh, measure, play } from 'cyclorama';
import { Body, Collider, Joint } from 'cyclorama/physics';
import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { TrackingCamera } from '../../src/cameras/components.ts';
import { Model } from '../../src/files/model.ts';
import { spawnModel } from '../../src/files/spawn.ts';
import { expectClose } from '../saving/kit.ts';
import { materialScript, meshXml, position, sceneXml } from './ogre-builder.ts';
import { failure, folderWith, open, parse, testEngine, zipOf } from './support.ts';

const ENTITY = '<entity name="e" meshFile="tri.mesh"/>';
const opened = (text, files = {}) =>
  open(join(folderWith({ 'a.scene': text, 'tri.mesh.xml': meshXml(), ...files }), 'a.scene'));
async function node(inside, files?) {
  const result = await opened(sceneXml(`<node name="n">${inside}</node>`), files);
  return { ...result, n: result.root.find('n') };
}
const pointing = (which, direction = [0, 0, -1]) =>
  new Vector3(...direction).applyQuaternion(new Quaternion(...which.worldRotation)).toArray();

describe('nodes', () => {
  const HALF = Math.SQRT1_2;
  test.each([
    `<rotation qx="0" qy="${HALF}" qz="0" qw="${HALF}"/>`,
    '<quaternion x="0" y="2" z="0" w="2"/>',
    '<rotation qx="0" qy="0,5" qz="0" qw="0,5"/>',
    `<rotation axisX="0" axisY="1" axisZ="0" angle="${Math.PI / 2}"/>`,
    `<rotation angle="${Math.PI / 2}"><axis x="0" y="3" z="0"/></rotation>`,
    '<rotation angleX="0" angleY="90" angleZ="0"/>',
    `<lookTarget>${position([-4, 0, 0])}</lookTarget>`,
  ])('%s', async (text) => expectClose((await node(text)).n.rotation, [0, HALF, 0, HALF]));

  test("Euler angles are OGRE's XYZ: Z turns first", async () => {
    expectClose(pointing((await node('<rotation angleX="90" angleY="0" angleZ="90"/>')).n, [1, 0, 0]), [0, 0, 1]);
  });

  test('a target may come later, and a camera goes on tracking its own', async () => {
    const { root, warnings } = await opened(
      sceneXml(`<node name="mast"><rotation angleY="40"/>
          <node name="eye">${position([0, 5, 0])}<trackTarget nodeName="goal"><offset x="0" y="1" z="0"/></trackTarget><camera/></node>
          <node name="gun"><lookTarget nodeName="goal"><localDirection x="1" y="0" z="0"/></lookTarget></node></node>
        <node name="goal">${position([4, 1, 0])}<lookTarget nodeName="nobody"/></node>`),
    );
    expectClose(pointing(root.find('eye')), [0.8, -0.6, 0]);
    expectClose(pointing(root.find('gun'), [17 ** 0.5, 0, 0]), [4, 1, 0]);
    expect(root.find('eye').get(TrackingCamera)).toMatchObject({ target: { name: 'goal' }, offset: [0, 1, 0] });
    expect(warnings).toEqual([expect.stringContaining('"nobody"')]);
  });

  test('user data of each exporter', async () => {
    const property = (name, type, data) => `<property name="${name}" type="${type}" data="${data}"/>`;
    const list = [
      ['a', 'BOOL', 1],
      ['b', 'float', 1.5],
      ['c', 'str', 7],
      ['d', 'bool', 'False'],
      ['e', 'int', 'many'],
      ['f', 'json', '[1]'],
    ];
    const { n } = await node(
      `<userData>${list.map((each) => property(...each)).join('')}</userData><userData><![CDATA[x<y]]></userData>`,
    );
    expect(n.properties).toEqual({ a: true, b: 1.5, c: '7', d: false, e: 'many', f: [1], userData: 'x<y' });
  });

  test("OgreMax's units, axis, subentities and visibility", async () => {
    const { root, bounds, meshes } = await opened(
      sceneXml(
        `<node name="n"><entity meshFile="tri.mesh" castShadows="false"><subentities><subentity index="0" materialName="red"/></subentities></entity></node>
        <node name="gone" visibility="tree hidden"><camera/></node>`,
        '<environment><clipping near="10" far="900"/></environment>',
        'upAxis="z" unitsPerMeter="100"',
      ),
      { 'a.material': materialScript('red', 'diffuse 1 0 0') },
    );
    expectClose([...bounds.min, ...bounds.max], [0, 0, -0.03, 0.02, 0, 0]);
    expect([meshes[0].material.color, root.find('n').get(Mesh).castShadow, root.find('gone').visible]).toEqual([
      [1, 0, 0],
      false,
      false,
    ]);
    expect(root.find('gone').get(Camera)).toMatchObject({ near: 0.1, far: 9, fov: 45 });
  });

  test("Ogitor's folders, planes, and lights outside all nodes", async () => {
    const { root, warnings, area } = await opened(
      sceneXml(
        `<node name="n"><entity meshFile="far.mesh"/></node>
        <node name="p"><plane name="p" distance="2" width="4" height="6"><normal x="0" y="1" z="0"/><upVector x="0" y="0" z="1"/></plane></node>`,
        `<resourceLocations><resourceLocation type="FileSystem" name="/art"/></resourceLocations>
        <environment><skyBox active="false" material=""/></environment>
        <light name="torch" type="spot">${position([1, 2, 3])}<directionVector x="0" y="-1" z="0"/><lightRange inner="30" outer="60"/></light>`,
      ),
      { 'art/far.mesh.xml': meshXml('red'), 'art/red.material': materialScript('red', '') },
    );
    expect([warnings, area, measure(root.find('p')).bounds]).toEqual([[], 27, { min: [-2, 2, -3], max: [2, 2, 3] }]);
    const { innerAngle, outerAngle } = root.find('torch').get(Light);
    expectClose([...pointing(root.find('torch')), innerAngle, outerAngle], [0, -1, 0, Math.PI / 12, Math.PI / 6]);
  });

  test("a lamp lights the scene's middle as OGRE's formula says", async () => {
    const lamp =
      '<light powerScale="3"><lightAttenuation range="50" constant="1" linear="0.1" quadratic="0.04"/></light>';
    const { root } = await opened(
      sceneXml(`<node>${ENTITY}</node><node name="l">${position([1, 1.5, 10])}${lamp}</node>`),
    );
    const { intensity, range } = root.find('l').get(Light);
    expectClose([intensity / 100, range], [((Math.PI / 2) * 3) / (1 + 1 + 4), 50]);
  });

  test.each([[Math.PI / 3], [60]])('a field of view of %f', async (fov) => {
    expect((await node(`<camera fov="${fov}"/>`)).n.get(Camera).fov).toBeCloseTo(60, 9);
  });

  test('keys are changes from the pose at rest', async () => {
    const keys = `<keyframe time="0"/><keyframe time="2">${position([0, 4, 0])}</keyframe>`;
    const { engine, root, n } = await node(
      `${position([1, 1, 0])}<animations><animation name="rise" length="2">${keys}</animation></animations>`,
    );
    expect(clipsOf(root).map(({ values }) => values.duration)).toEqual([2]);
    play(root, 'rise');
    engine.step(0.5);
    expectClose(n.position, [1, 2, 0], 1e-6);
  });

  test("a scene's attributes", async () => {
    const { root, meshes, warnings } = await opened(
      sceneXml(
        `<node>${ENTITY}<particleSystem template="rain"/></node>`,
        '<environment><colourBackground r="0" g="0" b="1"/></environment><sceneAttributes indoor="yes" shading="Flat"/>',
      ),
    );
    expect([root.properties, meshes[0].geometry.normals]).toEqual([
      { sceneType: 'indoor', shading: 'flat' },
      undefined,
    ]);
    expect(root.find('environment').get(Environment).background).toEqual([0, 0, 1]);
    expect(warnings).toEqual([expect.stringContaining('<particleSystem>')]);
  });

  test('a binary or missing mesh is a warning, and the XML is preferred', async () => {
    const binary = '\0\x10[MeshSerializer_v1.100]\n';
    const { triangles, warnings } = await node(`${ENTITY}<entity meshFile="b.mesh"/><entity meshFile="c.mesh"/>`, {
      'tri.mesh': binary,
      'b.mesh': binary,
    });
    expect([triangles, warnings]).toEqual([
      1,
      [expect.stringMatching(/"b.mesh".*OgreXMLConverter/), expect.stringContaining('"c.mesh" was not found')],
    ]);
  });
});

describe('ExDotScene', () => {
  test.each([
    '<body><shape><cube x="1" y="2" z="3"/><shapeParam friction="0.2"/></shape><actorParam static="false" mass="4" skin="0.01"/></body>',
    '<Body mass="4"><Shape><Box width="1" height="2" depth="3"/></Shape><ShapeParams dynamicFriction="0.2" skin_width="0.01"/></Body>',
    '<physics><body><shape type="cube" size="1 2 3" friction="0.2"/><actorParams><mass>4</mass><skinWidth value="0.01"/></actorParams></body></physics>',
    '<body><shape><cube><dimensions x="1" y="2" z="3"/><shapeParam friction="0.2" skin="0.01"/></cube></shape><actorParam mass="4"/></body>',
    '<body mass="4" skin="0.01"><Shape Type="Cube" Dimensions="1, 2, 3" Friction="0,2"/></body>',
    '<body mass="4" skin="0.01" friction="0.2"><shape><cube size="1,2,3"/></shape></body>',
    '<body mass="4" skin="0.01" friction="0.2"><shape><cube size="1,0 2,0 3,0"/></shape></body>',
    '<body mass="4" skin="0.01" friction="0.2"><shape><cube><size width="1" height="2" depth="3"/></cube></shape></body>',
    '<body friction="0.2"><shape><cube dimX="1" dimY="2" dimZ="3"/></shape><actorParam name="mass" value="4"/><actorParam name="skin" value="0.01"/></body>',
  ])('%s', async (text) => {
    const { n, warnings } = await node(ENTITY + text);
    expect([n.has(Mesh), n.get(Body).type, n.get(Body).mass, warnings]).toEqual([true, 'dynamic', 4, []]);
    expect(n.get(Collider)).toMatchObject({ shape: 'box', size: [1, 2, 3], friction: 0.2, skin: 0.01 });
  });

  test.each([
    ['<capsule radius="0.5" height="2"/>', { shape: 'capsule', radius: 0.5, height: 3 }],
    ['<sphere radius="2"/>', { shape: 'sphere', radius: 2 }],
    ['<convex/>', { shape: 'convex', geometry: null }],
    [
      '<triangleMesh/><shapeParam trigger="true" group="zones"/>',
      { shape: 'mesh', role: 'trigger', groups: ['zones'] },
    ],
  ])('a static %s', async (shape, expected) => {
    const { n } = await node(`${ENTITY}<body><shape>${shape}</shape><actorParam static="true" mass="3"/></body>`);
    expect([n.has(Body), n.get(Collider)]).toMatchObject([false, expected]);
  });

  test.each([
    ['<body type="dynamic"/>', 'dynamic'],
    ['<body><actorParam type="Kinematic"/></body>', 'kinematic'],
    ['<body><actorParam density="10"/></body>', 'dynamic'],
    ['<body type="static" mass="2"/>', undefined],
    ['<userData><property name="body" data="True"/><property name="static" data="False"/></userData>', 'dynamic'],
    ['<userData><property name="static" data="False"/><property name="mass" data="2"/></userData>', undefined],
  ])('%s is %s', async (text, type) => {
    expect((await node(ENTITY + text)).n.get(Body)?.type).toBe(type);
  });

  test('each further shape of a body is a part of it', async () => {
    const head = `<shape><sphere radius="2"/><shapeParam>${position([0, 5, 0])}</shapeParam></shape>`;
    const { n } = await node(`${ENTITY}<body><shape><cube x="1"/></shape>${head}<actorParam mass="4"/></body>`);
    expect([n, ...n.children].map((each) => [each.has(Body), each.get(Collider)])).toMatchObject([
      [true, { shape: 'box', size: [1, 1, 1] }],
      [false, { shape: 'sphere', radius: 2, offset: [0, 5, 0] }],
    ]);
  });

  const placed = (name, y) => `<actor name="${name}">${position([0, y, 0])}<shape><sphere radius="1"/></shape></actor>`;
  test.each([
    sceneXml(placed('a', 1) + placed('b', 2)),
    sceneXml(`<node name="group">${placed('a', 1)}${placed('b', 2)}</node>`),
    sceneXml(`<node>${placed('a', 1)}</node>`, `<physics>${placed('b', 2)}</physics>`),
    `<scene><node>${placed('a', 1)}</node><actors>${placed('b', 2)}</actors></scene>`,
  ])('actors with places of their own are nodes, wherever they are listed: %#', async (text) => {
    const { world } = await opened(text);
    expect(world.query(Collider).map(({ name, worldPosition }) => [name, worldPosition[1]])).toEqual([
      ['a', 1],
      ['b', 2],
    ]);
  });

  test('a spelling that is not known is a warning', async () => {
    const { warnings } = await node(
      `${ENTITY}<body><shape><sphere diameter="2"/></shape><actorParam weight="4"/></body>`,
    );
    expect(warnings.map((text) => /"(\w+)", in the physics of "n"/.exec(text)[1])).toEqual(['diameter', 'weight']);
  });

  const logic = Object.entries({ body: 'False', shape: 'convex', static: 'True' }).map(
    ([name, data]) => `<property name="${name}" data="${data}"/>`,
  );
  test.each(['<actor><shape><convex/></shape><actorParam/></actor>', `<userData>${logic.join('')}</userData>`])(
    'an actor is not drawn: %s',
    async (text) => {
      const { n, triangles } = await node(ENTITY + text);
      expect([triangles, n.get(Collider).shape, n.get(Collider).geometry.triangleCount]).toEqual([0, 'convex', 1]);
    },
  );

  test('a collision file is used if it is a mesh, and a .nxs falls back', async () => {
    const body = (file) => `${ENTITY}<body><shape><convex/></shape><actorParam file="${file}"/></body>`;
    const { n } = await node(body('hull.mesh'), {
      'hull.mesh.xml': meshXml('', [
        [0, 0, 0],
        [5, 0, 0],
        [0, 5, 0],
      ]),
    });
    expect(n.get(Collider).geometry.bounds.max).toEqual([5, 5, 0]);
    const closed = await node(body('hull.nxs'));
    expect([closed.n.get(Collider).geometry, closed.warnings]).toEqual([
      null,
      [expect.stringMatching(/"hull.nxs" of "n"/)],
    ]);
  });

  test('any other component', async () => {
    const { root } = await opened(
      sceneXml(
        `<node name="door"><component name="Joint" fields='{"type":"hinge","other":"frame"}'/></node><node name="frame"/>`,
      ),
    );
    expect(root.find('door').get(Joint)).toMatchObject({ type: 'hinge', other: { name: 'frame' } });
  });
});

test('scenes with the same names in them load and unload side by side', async () => {
  const { engine, world } = await testEngine();
  const scene = (color, size) => ({
    'a.scene': sceneXml(
      `<node name="n">${ENTITY}<body><shape><convex/></shape><actorParam mass="1" file="hull.mesh"/></body></node>`,
    ),
    'tri.mesh.xml': meshXml('paint', [
      [0, 0, 0],
      [size, 0, 0],
      [0, 2, 0],
    ]),
    'hull.mesh.xml': meshXml(),
    'a.material': materialScript('paint', `diffuse ${color}`),
  });
  const red = await engine.load(folderWith(scene('1 0 0', 1)));
  const alone = [...world.assets].length;
  const blue = await engine.load(zipOf(scene('0 0 1', 5)), { name: 'blue.zip' });
  const looks = (root) => [root.find('n').get(Mesh).material.values.color, measure(root).area];
  expect([looks(red), looks(blue)]).toEqual([
    [[1, 0, 0], 1],
    [[0, 0, 1], 5],
  ]);
  red.destroy();
  engine.step(0);
  expect([looks(blue), [...world.assets].length]).toEqual([[[0, 0, 1], 5], alone]);
  blue.destroy();
  engine.step(0);
  expect([world.roots, [...world.assets], world.query(Body)]).toEqual([[], [], []]);
});

test("in a folder, a scene's meshes are not opened again, and any other is", async () => {
  const { triangles, warnings } = await open(
    folderWith({
      'a.scene': sceneXml(`<node>${ENTITY}</node>`),
      'a.material': materialScript('paint', ''),
      'tri.mesh.xml': meshXml('paint'),
      'spare.mesh.xml': meshXml(),
    }),
  );
  expect([triangles, warnings]).toEqual([2, []]);
});

describe('bad input', () => {
  test.each([
    [position([0, 'NaN', 0]), /a\.scene: line 3: <position> has y="NaN", which is not a finite number/],
    ['<body><shape><cube/><sphere/></shape></body>', /line 3: <shape> has more than one shape/],
    ['<body><shape><torus/></shape></body>', /line 3: <shape> has the shape "torus"/],
    ['<body><actorParam static="maybe"/></body>', /static="maybe", which is neither true nor false/],
    ['<body><shape><sphere radius="NaN"/></shape></body>', /line 3: <sphere> has radius="NaN".*, in node "n"/],
    ['<body><actorParam mass="-2"/></body>', /line 3: <body> has the mass -2, in node "n"/],
    ['<entity/>', /line 3: <entity> has no meshFile/],
    [`<component name="Body" fields='{"mass":-1}'/>`, /node "n": Body\.mass: -1 is not valid/],
    [`<component name="Joint" fields='{"other":"x"}'/>`, /line 3: <component> names the node "x"/],
    ['<entity meshFile="cut.mesh"/>', /a\.scene: mesh "cut.mesh": line \d: the file is cut off/],
    ['<node>'.repeat(1100) + '</node>'.repeat(1100), /past the limit of 1,000 levels/],
  ])('%#', async (text, message) => {
    expect((await failure(node(text, { 'cut.mesh.xml': meshXml().slice(0, 150) }))).message).toMatch(message);
  });

  const example = (name) => readFileSync(`examples/dotscene/${name}`, 'utf8').trimEnd();
  const FILES = Object.fromEntries(
    ['ramp.scene', 'cube.mesh.xml', 'ramp.material'].map((name) => [name, example(name)]),
  );

  test.each(['ramp.scene', 'cube.mesh.xml'])('%s is refused when it is cut at any byte', async (name) => {
    for (let length = 0; length < FILES[name].length; length++)
      expect((await failure(parse(name, FILES[name].slice(0, length)))).message).toMatch(
        /: line \d+: the file is cut off: /,
      );
  });

  test('a script that is cut at any byte is a warning', async () => {
    for (let length = 0; length < FILES['ramp.material'].length; length++) {
      const files = { ...FILES, 'ramp.material': FILES['ramp.material'].slice(0, length) };
      expect((await parse('ramp.scene', FILES['ramp.scene'], { files })).warnings).not.toEqual([]);
    }
  });

  test('damaged numbers open, or are refused by name', async () => {
    const { engine, world } = await testEngine();
    const types = engine.extensions(Components);
    const word = fc.constantFrom('-1', '0', '4294967296', '1e17', '1e300', '-1e999', 'NaN', '');
    let refused = 0;
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.keys(FILES)),
      fc.noBias(fc.nat()),
      word,
      async (name, at, put) => {
        const numbers = [...FILES[name].matchAll(/-?\d[\d.]*/g)];
        const { index, 0: old } = numbers[at % numbers.length];
        const files = { ...FILES, [name]: FILES[name].slice(0, index) + put + FILES[name].slice(index + old.length) };
        const spawn = (data) =>
          spawnModel(world, new Model('ramp.scene', data, undefined, types), {
            id: 'a',
            name: '',
            units: 'auto',
            up: 'auto',
          });
        const result = await parse('ramp.scene', files['ramp.scene'], { files })
          .then(spawn)
          .catch((error) => error);
        if (!(result instanceof Error)) return void result.destroy();
        refused++;
        expect(result.message).toMatch(/^ramp\.scene: (mesh "cube\.mesh": )?(line \d+|node "\w+"|mesh)/);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
    expect(refused).toBeGreaterThan(0);
  });
});
