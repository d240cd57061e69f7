// Writes small FBX files, as text and as binary, from one description.
import { zlibSync } from 'fflate';

export const TICKS = 46_186_158_000;

/** A typed array is written as an FBX array, a bigint as a 64-bit number, and a `Uint8Array` as raw bytes. */
export const record = (name, values = [], children = []) => ({ name, values, children });

/** One record for each key. */
export const fields = (object) =>
  Object.entries(object).map(([name, value]) => record(name, Array.isArray(value) ? value : [value]));

export const properties = (object = {}, flags = 'A') =>
  record(
    'Properties70',
    [],
    Object.entries(object).map(([name, value]) => record('P', [name, '', '', flags, ...[value].flat()])),
  );

export const doubles = (...values) => Float64Array.from(values.flat());
export const ints = (...values) => Int32Array.from(values.flat());

export const layer = (name, mapping, content, reference = 'Direct') =>
  record(name, [0], fields({ MappingInformationType: mapping, ReferenceInformationType: reference, ...content }));

export class Fbx {
  /** In metres unless changed. */
  settings: object = { UnitScaleFactor: 100 };
  creator = 'a test';
  objects = [];
  connections = [];

  /** Returns its id, which is past what a double can hold. */
  add(kind, name, type, values = {}, children = []) {
    const id = 2n ** 60n + BigInt(this.objects.length);
    this.objects.push(record(kind, [id, `${kind}::${name}`, type], [properties(values), ...children]));
    return id;
  }

  connect(from, to, property?) {
    this.connections.push(record('C', property ? ['OP', from, to, property] : ['OO', from, to]));
    return from;
  }

  model(name, values = {}, parent = 0n, type = 'Null') {
    return this.connect(this.add('Model', name, type, { InheritType: 1, ...values }), parent);
  }

  /** Polygons are lists of corners. */
  geometry(model, vertices = [0, 0, 0, 1, 0, 0, 0, 1, 0], polygons = [[0, 1, 2]], layers = []) {
    const indices = ints(polygons.flatMap((corners) => [...corners.slice(0, -1), ~corners.at(-1)]));
    const content = fields({ Vertices: doubles(vertices), PolygonVertexIndex: indices });
    return this.connect(this.add('Geometry', '', 'Mesh', {}, [...content, ...layers]), model);
  }

  /** Returns the stack. */
  take(name, start, end) {
    const ticks = (seconds) => BigInt(seconds * TICKS);
    return this.add('AnimationStack', name, '', { LocalStart: ticks(start), LocalStop: ticks(end) });
  }

  layer(take, values = {}) {
    return this.connect(this.add('AnimationLayer', 'layer', '', values), take);
  }

  /** `curves` are by axis: `{ X: { times, values, flags, data, more } }`. All of a curve's keys are of one kind. */
  animate(inLayer, target, property, curves) {
    const node = this.connect(this.add('AnimationCurveNode', '', ''), inLayer);
    this.connect(node, target, property);
    for (const [axis, { times, values, flags = 4, data = [0, 0, 0, 0], more = [] }] of Object.entries(curves)) {
      const keys = fields({
        KeyTime: BigInt64Array.from(times, (time: number) => BigInt(Math.round(time * TICKS))),
        KeyValueFloat: Float32Array.from(values),
        KeyAttrFlags: ints(flags),
        KeyAttrDataFloat: Float32Array.from(data),
        KeyAttrRefCount: ints(times.length),
      });
      this.connect(this.add('AnimationCurve', '', '', {}, [...keys, ...more]), node, `d|${axis}`);
    }
  }

  records(version) {
    return [
      record('FBXHeaderExtension', [], fields({ FBXVersion: version, Creator: this.creator })),
      record('GlobalSettings', [], [properties(this.settings)]),
      record('Objects', [], this.objects),
      record('Connections', [], this.connections),
    ];
  }

  text() {
    return `; FBX 7.4.0 project file\n${this.records(7400).map(textOf).join('')}`;
  }

  binary(version = 7400) {
    const parts: Buffer[] = [Buffer.from('Kaydara FBX Binary  \0\x1a\0', 'latin1'), Buffer.from(ints(version).buffer)];
    const width = version >= 7500 ? 8 : 4;
    let length = 27;
    const emit = (bytes) => {
      parts.push(bytes);
      length += bytes.length;
    };
    const writeList = (records) => {
      for (const { name, values, children } of records) {
        const header = Buffer.alloc(width * 3);
        const content = Buffer.concat(values.map(bytesOfValue));
        for (const part of [header, Buffer.of(name.length), Buffer.from(name), content]) emit(part);
        if (children.length > 0) writeList(children);
        for (const [i, size] of [length, values.length, content.length].entries())
          header.writeUInt32LE(size, i * width);
      }
      emit(Buffer.alloc(width * 3 + 1));
    };
    writeList(this.records(version));
    return new Uint8Array(Buffer.concat(parts));
  }
}

function textOf({ name, values, children }) {
  const written = values.map((value) => {
    if (value instanceof Uint8Array) return `,\n "${Buffer.from(value).toString('base64')}"`;
    if (!ArrayBuffer.isView(value)) return typeof value === 'string' ? `"${value}"` : String(value);
    const numbers = name === 'KeyAttrDataFloat' ? new Int32Array(value.buffer) : value;
    return `*${numbers.length} {\na: ${numbers.join()}\n}`;
  });
  return `${name}: ${written.join(', ')}${children.length > 0 ? ` {\n${children.map(textOf).join('')}}` : ''}\n`;
}

const ARRAY_CODES = { Float64Array: 'd', Float32Array: 'f', Int32Array: 'i', BigInt64Array: 'l' };

function bytesOfValue(value) {
  const join = (code, ...arrays) =>
    Buffer.concat([
      Buffer.from(code),
      ...arrays.map((each) => Buffer.from(each.buffer, each.byteOffset, each.byteLength)),
    ]);
  if (typeof value === 'bigint') return join('L', BigInt64Array.of(value));
  if (typeof value === 'number') return Number.isInteger(value) ? join('I', ints(value)) : join('D', doubles(value));
  if (value instanceof Uint8Array) return join('R', ints(value.length), value);
  if (typeof value === 'string') {
    const text = Buffer.from(value.replace(/^(\w+)::(.*)/, '$2\0\x01$1'));
    return join('S', ints(text.length), text);
  }
  const isPacked = value.length > 8;
  const stored = isPacked ? zlibSync(new Uint8Array(value.buffer)) : value;
  return join(ARRAY_CODES[value.constructor.name], ints(value.length, Number(isPacked), stored.byteLength), stored);
}

/** A file with a little of everything. */
export function riggedFbx() {
  const fbx = new Fbx();
  const model = fbx.model('sheet');
  const bone = fbx.model('bone', { 'Lcl Translation': [1, 0, 0] }, 0n, 'LimbNode');
  const uvs = layer('LayerElementUV', 'ByVertice', { UV: doubles(0, 0, 1, 0, 0, 1) });
  const geometry = fbx.geometry(model, undefined, undefined, [uvs]);
  fbx.connect(fbx.add('Material', 'red', '', { DiffuseColor: [1, 0, 0] }), model);
  const skin = fbx.connect(fbx.add('Deformer', '', 'Skin'), geometry);
  const bind = doubles(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
  const weights = fields({ Indexes: ints(2), Weights: doubles(1), Transform: bind });
  fbx.connect(bone, fbx.connect(fbx.add('Deformer', '', 'Cluster', {}, weights), skin));
  const shapes = fbx.connect(fbx.add('Deformer', '', 'BlendShape'), geometry);
  const stops = fields({ FullWeights: doubles(25, 100) });
  const slider = fbx.connect(fbx.add('Deformer', 'lift', 'BlendShapeChannel', {}, stops), shapes);
  for (const move of [doubles(0, 0, 1), doubles(0, 3, 1)])
    fbx.connect(fbx.add('Geometry', '', 'Shape', {}, fields({ Indexes: ints(1), Vertices: move })), slider);
  const base = fbx.layer(fbx.take('bend', 0, 1));
  fbx.animate(base, bone, 'Lcl Rotation', { Z: { times: [0, 1], values: [0, 90] } });
  fbx.animate(base, slider, 'DeformPercent', { DeformPercent: { times: [0, 1], values: [0, 100] } });
  return fbx;
}

/** Version 6.1, where names are ids and a take's keys are lists of numbers and letters. */
export const LEGACY_FBX = `; FBX 6.1.0 project file
Objects:  {
  Model: "Model::flag", "Mesh" {
    Properties60:  {
      Property: "Lcl Translation", "Lcl Translation", "A+",0,0,100
      Property: "wave", "Number", "A+N",0
    }
    Shading: T
    Vertices: 0,0,0,100,0,0
      ,0,100,0
    PolygonVertexIndex: 0,1,-3
    LayerElementTexture: 0 {
      MappingInformationType: "AllSame"
      TextureId: 0
    }
    Shape: "wave" {
      Indexes: 2
      Vertices: 0,0,50
    }
  }
  Model: "Model::Producer Top", "Camera" {
  }
  Texture: "Texture::cloth", "TextureVideoClip" {
    RelativeFilename: "cloth.png"
  }
}
Connections:  {
  Connect: "OO", "Model::flag", "Model::Scene"
  Connect: "OO", "Texture::cloth", "Model::flag"
}
Takes:  {
  Take: "hoist" {
    LocalTime: 0,${TICKS * 2}
    Model: "Model::flag" {
      Channel: "Transform" {
        Channel: "T" {
          Channel: "X" {
            KeyCount: 3
            Key: 0,0,U,s,0,0,n,${TICKS},100,C,s,${TICKS * 2},300,L
          }
          Channel: "Y" {
            Default: 200
          }
        }
      }
      Channel: "wave" {
        KeyCount: 2
        Key: 0,0,L,${TICKS * 2},100,L
      }
    }
  }
}
`;
