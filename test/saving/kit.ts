import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import {
  Asset,
  AssetKinds,
  Components,
  defineComponent,
  defineGenerator,
  definePlugin,
  field,
  Generators,
  Kept,
  material,
  Node,
  PrefabInstance,
  Schema,
} from 'cyclorama';
import { encode, worldSchema } from 'cyclorama/saving';
import { expect } from 'vitest';
import { png, testEngine } from '../files/support.ts';

const jingleSchema = new Schema('jingle', {
  url: field.string(),
  gain: field.number({ default: 1 }),
  cover: field.asset('texture'),
});

/** A kind of asset of a user's own, one of whose fields has a name that the format also uses. */
export class Jingle extends Asset {
  kind = 'jingle';
  constructor(fields = {}) {
    super(jingleSchema, jingleSchema.merge(jingleSchema.defaults, fields));
  }
}

const date = {
  kind: 'date',
  default: null,
  parse: (input) => input && new Date(input),
  file: { as: field.optional(field.string()), write: (value) => value?.toISOString() ?? null, read: (text) => text },
};

/** One field of every kind. */
export const Everything = defineComponent('Everything', {
  number: field.number({ default: 2 }),
  integer: field.number({ integer: true, min: 0 }),
  instant: field.instant(),
  boolean: field.boolean(),
  string: field.string({ default: 'plain' }),
  choice: field.choice('a', 'b', 'c'),
  vec2: field.vec2(),
  vec3: field.vec3(),
  quat: field.quat(),
  color: field.color(),
  json: field.json(),
  bytes: field.bytes(),
  node: field.node(),
  material: field.asset('material'),
  sound: field.asset('jingle'),
  optional: field.optional(field.vec3()),
  list: field.list(field.node()),
  records: field.list(field.record({ at: field.instant(), target: field.node(), clip: field.asset('clip') })),
  date,
  rang: field.event(field.boolean()),
});

export const paint = defineGenerator('paint', (color, roughness = 0.5) => material({ color, roughness }));

export const extras = definePlugin({
  name: 'extras',
  setup(context) {
    context.add(Components, Everything);
    context.add(Generators, paint);
    context.add(AssetKinds, { name: 'jingle', schema: jingleSchema, create: (fields) => new Jingle(fields) });
  },
});

export const fullEngine = (...plugins) => testEngine({ plugins: [extras, ...plugins], cache: false });

/**
 * A glTF from a tree of `{ name, at, size, material, children }`. A part with a `size` is a triangle with legs that
 * long. Each of `clips` moves a part, given by its name, up by a metre in a second.
 */
export function gltfOf(parts, clips = {}): string {
  const json = {
    asset: { version: '2.0' },
    nodes: [],
    meshes: [],
    accessors: [],
    bufferViews: [],
    materials: [],
    buffers: [],
  };
  const accessor = (values, type, bounds = {}) => {
    const data = Buffer.from(Float32Array.from(values).buffer);
    const buffer =
      json.buffers.push({
        byteLength: data.length,
        uri: `data:application/octet-stream;base64,${data.toString('base64')}`,
      }) - 1;
    const bufferView = json.bufferViews.push({ buffer, byteLength: data.length }) - 1;
    return (
      json.accessors.push({
        bufferView,
        componentType: 5126,
        type,
        count: values.length / (type === 'VEC3' ? 3 : 1),
        ...bounds,
      }) - 1
    );
  };
  const materialNamed = (name) => {
    const known = json.materials.findIndex((each) => each.name === name);
    return known >= 0 ? known : json.materials.push({ name, pbrMetallicRoughness: { metallicFactor: 0 } }) - 1;
  };
  const add = ({ name, at, size, material: paintName = 'paint', children = [], extras: properties }) => {
    const node = { name, translation: at, extras: properties };
    const index = json.nodes.push(node) - 1;
    if (size) {
      const POSITION = accessor([0, 0, 0, size, 0, 0, 0, size, 0], 'VEC3', { min: [0, 0, 0], max: [size, size, 0] });
      node.mesh =
        json.meshes.push({ primitives: [{ attributes: { POSITION }, material: materialNamed(paintName) }] }) - 1;
    }
    if (children.length > 0) node.children = children.map(add);
    return index;
  };
  const scenes = [{ nodes: parts.map(add) }];
  const animations = Object.entries(clips).map(([name, part]) => ({
    name,
    samplers: [
      { input: accessor([0, 1], 'SCALAR', { min: [0], max: [1] }), output: accessor([0, 0, 0, 0, 1, 0], 'VEC3') },
    ],
    channels: [
      { sampler: 0, target: { node: json.nodes.findIndex((node) => node.name === part), path: 'translation' } },
    ],
  }));
  return JSON.stringify({ ...json, scenes, animations: animations.length > 0 ? animations : undefined });
}

export const wheel = (x) => ({
  name: 'wheel',
  at: [x, 0, 0],
  size: 0.5,
  material: 'rubber',
  children: [{ name: 'hub', size: 0.1 }],
});
export const BODY = {
  name: 'body',
  size: 2,
  extras: { mass: 900, maker: 'works' },
  children: [{ name: 'door', at: [0, 1, 0], size: 1 }],
};
export const TRUCK = gltfOf([BODY, wheel(-1), wheel(1)], { Idle: 'body', Run: 'door' });
export const RED = png([255, 0, 0]);

export const worldOf = (nodes, rest = {}): string =>
  JSON.stringify({ format: 'cyclorama-world', version: 1, nodes, ...rest });

/** The text of the world file that would be saved in a folder. */
export async function textOf(engine, folder: string, options = {}, name = 'out.world.json'): Promise<string> {
  const { files } = await encode(engine, join(folder, name), options);
  return files.get(name).text();
}

export const PUBLISHED = JSON.parse(readFileSync(new URL('../../world.schema.json', import.meta.url), 'utf8'));

/** Returns a function that gives ajv's complaints about a world file's text. */
export function validatorOf(engine?) {
  const validate = new Ajv({ strictTuples: false, allowUnionTypes: true }).compile(
    engine ? worldSchema(engine) : PUBLISHED,
  );
  return (text: string) => (validate(JSON.parse(text)) ? [] : validate.errors);
}

/**
 * All that can be told of some nodes, read with none of the saving code. Assets are numbered as they are met, so that
 * two dumps are equal only if the same things share them, unless `sharing` is false.
 */
export function dump(nodes, { prefix = '', now = 0, sharing = true } = {}) {
  const assets = new Map();
  const idOf = (node) => node && (node.id.startsWith(prefix) ? node.id.slice(prefix.length) : node.id);
  const plain = (value, of?) => {
    // Instants from a clock that has run are saved to the nanosecond.
    if (of?.kind === 'instant') return (now === 0 ? value : Number((value - now).toFixed(9))) + 0;
    if (value instanceof Node) return `${value.alive ? 'node' : 'dead'} ${idOf(value)}`;
    if (value instanceof Asset) {
      if (value.origin) return value.origin.fileName;
      if (sharing && assets.has(value)) return assets.get(value);
      assets.set(value, assets.size);
      return { kind: value.kind, ...plain(value.values) };
    }
    if (ArrayBuffer.isView(value)) return `${value.constructor.name} ${createHash('md5').update(value).digest('hex')}`;
    if (Array.isArray(value)) return value.map((item) => plain(item, of?.of));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, of?.fields?.get(key))]));
  };
  return nodes.map((node) => ({
    id: idOf(node),
    children: node.children.map(idOf),
    facts: node.facts,
    local: [...node.store.restLocalOf(node)],
    components: Object.fromEntries(
      [...node.store.components.keys()]
        .filter((type) => node.has(type) && type !== Kept && type !== PrefabInstance)
        .sort((a, b) => a.schema.name.localeCompare(b.schema.name))
        .map((type) => [type.schema.name, plain(node.get(type), type.schema)]),
    ),
  }));
}

export const allOf = (world) => world.store.subtree(0);

export function expectClose(actual, expected, tolerance = 1e-9): void {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries())
    expect(Math.abs(actual[i] - value), `number ${i} of ${actual}`).toBeLessThanOrEqual(tolerance);
}

/** The same triangles, and the same area and bounds to within single precision. */
export function expectAlike(actual, expected, label = '', withBounds = true): void {
  expect(actual.triangles, `${label} triangles`).toBe(expected.triangles);
  const { min, max } = expected.bounds;
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  expect(Math.abs(actual.area - expected.area), `${label} area`).toBeLessThanOrEqual(
    1e-4 * expected.area + 1e-6 * size ** 2,
  );
  for (const side of withBounds ? ['min', 'max'] : []) {
    const off = Math.max(...actual.bounds[side].map((value, axis) => Math.abs(value - expected.bounds[side][axis])));
    expect(off, `${label} ${side}`).toBeLessThanOrEqual(5e-5 * size);
  }
}
