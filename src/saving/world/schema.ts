// The JSON Schema of a world file, from the same fields that read it.
import { track } from '../../animation/animator.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { PrefabInstance } from '../components.ts';
import { SavedStates } from '../points.ts';
import { FILE_KINDS, FORMAT, VERSION } from './format.ts';
import type { AnyField, FieldMap } from './mapping.ts';
import { isMedium } from './media.ts';
import { ARRAY_TYPES, NOT_FINITE } from './numbers.ts';
import { STATE_FIELDS } from './state.ts';
import { vocabularyOf } from './vocabulary.ts';

type Rule = Record<string, unknown>;

const STRING = { type: 'string' };
const NUMBER = { type: 'number' };
const BOOLEAN = { type: 'boolean' };
const BASE64 = { type: 'string', contentEncoding: 'base64' };

const to = (name: string): Rule => ({
  $ref: `#/definitions/${encodeURIComponent(name.replaceAll('~', '~0').replaceAll('/', '~1'))}`,
});
const either = (...anyOf: Rule[]): Rule => ({ anyOf });
const orNull = (rule: Rule): Rule => either(rule, { type: 'null' });
const listOf = (items: Rule): Rule => ({ type: 'array', items });
const tuple = (length: number, items: Rule = NUMBER): Rule => ({
  ...listOf(items),
  minItems: length,
  maxItems: length,
});
const tableOf = (rule: Rule): Rule => ({ type: 'object', additionalProperties: rule });
const said = (description: string, rule: Rule): Rule => ({
  description,
  ...('$ref' in rule ? { allOf: [rule] } : rule),
});

function closed(properties: Record<string, Rule>, ...required: string[]): Rule {
  return { type: 'object', properties, ...(required.length > 0 && { required }), additionalProperties: false };
}

/** The JSON Schema (draft 7) of the world files that an engine reads, with the components and assets of its plugins. */
export function worldSchema(engine: CoreEngine): Record<string, unknown> {
  const { components, kinds, generators } = vocabularyOf(engine);
  const assetKinds = new Set(kinds.keys());

  function fieldsRule(fields: FieldMap): Rule {
    return closed(Object.fromEntries([...fields].map(([key, field]) => [key, ruleOf(field)])));
  }

  function ruleOf(field: AnyField): Rule {
    const { kind, of, fields, min, max, unit, choices = [] } = field;
    if (field.file) return ruleOf(field.file.as);
    switch (kind) {
      case 'number':
      case 'integer':
        return { type: kind, minimum: min, maximum: max, default: field.default, description: unit && `In ${unit}.` };
      case 'boolean':
      case 'string':
        return { type: kind, default: field.default };
      case 'choice':
        return { enum: choices, default: field.default };
      case 'vec2':
      case 'vec3':
      case 'quat':
        return { ...tuple((field.default as number[]).length), default: field.default };
      case 'instant':
      case 'color':
      case 'pixels':
        return to(kind);
      case 'node':
        return orNull(to('reference'));
      case 'numbers':
        return field.default === undefined ? orNull(to('numbers')) : to('numbers');
      case 'bytes':
        return BASE64;
      case 'asset':
        if (FILE_KINDS.includes(choices[0])) return orNull(STRING);
        assetKinds.add(choices[0]);
        return orNull(either(STRING, to(`asset.${choices[0]}`)));
      case 'optional':
        return orNull(ruleOf(of as AnyField));
      case 'list':
        return listOf(ruleOf(of as AnyField));
      case 'record':
        return fieldsRule(fields as FieldMap);
      case 'map':
        definitions.map ??= orNull(
          either(STRING, to('asset.texture'), { ...fieldsRule(fields as FieldMap), required: ['texture'] }),
        );
        return to('map');
      default:
        return {};
    }
  }

  const coordinate = to('coordinate');
  const shared = {
    name: STRING,
    position: said('Metres, relative to the parent.', tuple(3, coordinate)),
    rotation: said('A quaternion, [x, y, z, w].', tuple(4, coordinate)),
    scale: either(NUMBER, tuple(3, coordinate)),
    shear: said('The xy, xz and yz of the stretch that comes before the rotation.', tuple(3, coordinate)),
    matrix: said('A whole transform, column by column.', tuple(16, coordinate)),
    lookAt: said("Aims -Z at a point in the parent's space.", tuple(3, coordinate)),
    visible: BOOLEAN,
    tags: listOf(STRING),
    properties: { type: 'object' },
    unset: said("Keys that are taken out of the model's properties.", listOf(STRING)),
    components: to('components'),
    play: said("A clip's name, true for the first, or a track.", either(STRING, { const: true }, to('track'))),
    children: to('children'),
  };
  const placing = PrefabInstance.schema.fields;
  const definitions: Record<string, Rule> = {
    children: listOf(either(to('node'), said('The id of a node that moves here.', STRING))),
    node: {
      ...closed({
        id: said('Unique in the file. The path of names, unless given.', STRING),
        model: said('The URL of a model, a world file, a folder or a zip.', STRING),
        units: ruleOf(placing.get('units') as AnyField),
        up: ruleOf(placing.get('up') as AnyField),
        ...shared,
        parts: said("Overrides, by the paths of the model's parts.", tableOf(to('part'))),
      }),
      dependencies: { units: ['model'], up: ['model'], parts: ['model'], unset: ['model'] },
    },
    part: closed({ ...shared, removed: BOOLEAN, was: said('Finds the part again after a re-export.', STRING) }),
    coordinate: either(NUMBER, { enum: NOT_FINITE }),
    reference: either(said('The id of a node.', STRING), closed({ destroyed: STRING }, 'destroyed')),
    instant: said('Seconds from the moment of saving.', either(NUMBER, tuple(2))),
    color: either(said('As in CSS.', STRING), said('Linear.', tuple(3, { ...NUMBER, minimum: 0 }))),
    numbers: either(listOf(NUMBER), {
      ...closed(Object.fromEntries(Object.keys(ARRAY_TYPES).map((type) => [type, BASE64]))),
      minProperties: 1,
      maxProperties: 1,
    }),
    pixels: closed(
      { width: { type: 'integer', minimum: 1 }, height: { type: 'integer', minimum: 1 }, data: to('numbers') },
      'width',
      'height',
      'data',
    ),
    track: ruleOf(track),
  };
  const names = [...components.keys()].sort();
  for (const name of names)
    definitions[`component.${name}`] = fieldsRule(components.get(name)?.schema.fields as FieldMap);
  definitions.components = {
    description: 'Null takes a component from a part. One that is not listed here is kept, with a warning.',
    ...tableOf({ type: ['object', 'null'] }),
    properties: Object.fromEntries(names.map((name) => [name, orNull(to(`component.${name}`))])),
  };
  const states = Object.fromEntries(engine.extensions(SavedStates).map(({ name, field }) => [name, ruleOf(field)]));
  // A kind's fields may name further kinds, which this loop then reaches.
  for (const kind of assetKinds) {
    const fields = kinds.get(kind)?.schema.fields;
    const set = to(`fields.${kind}`);
    definitions[`fields.${kind}`] = fields ? fieldsRule(fields) : { type: 'object' };
    definitions[`asset.${kind}`] = either(
      set,
      closed({ generator: { ...STRING, examples: [...generators.keys()] }, args: { type: 'array' }, set }, 'generator'),
      closed({ from: STRING, asset: STRING }, 'from', 'asset'),
      ...(isMedium(kind) ? [closed({ url: STRING, set }, 'url')] : []),
      closed({ set }, 'set'),
    );
  }
  const byKind = (prefix: string): Rule => ({
    ...tableOf(tableOf({ type: 'object' })),
    properties: Object.fromEntries([...assetKinds].map((kind) => [kind, tableOf(to(`${prefix}.${kind}`))])),
  });
  const file = closed({
    url: STRING,
    sha256: STRING,
    creaseAngle: { ...NUMBER, minimum: 0, maximum: Math.PI },
    edits: byKind('fields'),
  });
  const run = { type: 'array', items: [STRING, { type: 'integer', minimum: 1 }], minItems: 2, maxItems: 2 };
  const state = Object.fromEntries(Object.entries(STATE_FIELDS).map(([key, field]) => [key, ruleOf(field)]));
  const whole = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Cyclorama world file',
    ...closed(
      {
        $schema: STRING,
        format: { const: FORMAT },
        version: { const: VERSION },
        files: said('By URL, what is known of the files that it refers to.', tableOf(file)),
        assets: said('By kind and name.', byKind('asset')),
        nodes: to('children'),
        camera: said('The camera that it starts from.', to('reference')),
        order: said(
          'The order in which nodes were made, where it is not that of the tree.',
          listOf(either(STRING, run)),
        ),
        state: said('Of a running world.', closed({ ...state, plugins: { type: 'object', properties: states } })),
      },
      'version',
    ),
    definitions,
  };
  return JSON.parse(JSON.stringify(whole));
}
