import { bytesOf } from './support.ts';

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
  Float64Array: 5130,
};

/** A glTF of one right triangle, 2 by 3, for a test to change. */
export class GltfBuilder {
  json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'part', mesh: 0 }],
    accessors: [],
    bufferViews: [],
  };
  binary = Buffer.alloc(0);
  primitive = { attributes: { POSITION: this.accessor('VEC3', [0, 0, 0, 2, 0, 0, 0, 3, 0]) } };

  constructor() {
    this.json.meshes = [{ primitives: [this.primitive] }];
  }

  view(array, options = {}) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const index = this.json.bufferViews.push({
      buffer: 0,
      byteOffset: this.binary.length,
      byteLength: bytes.length,
      ...options,
    });
    this.binary = Buffer.concat([this.binary, bytes, Buffer.alloc(-bytes.length & 3)]);
    return index - 1;
  }

  accessor(type, values, options = {}) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const count = array.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    const componentType = COMPONENT_TYPES[array.constructor.name];
    return this.json.accessors.push({ bufferView: this.view(array), type, count, componentType, ...options }) - 1;
  }

  /** Returns a `textureInfo` for an embedded image. */
  texture(bytes, options = {}) {
    this.json.images ??= [];
    this.json.textures ??= [];
    const source = this.json.images.push({ bufferView: this.view(bytes), mimeType: 'image/png' }) - 1;
    return { index: this.json.textures.push({ source, ...options }) - 1 };
  }

  material(material) {
    this.json.materials = [material];
    this.primitive.material = 0;
    return this;
  }

  text(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return JSON.stringify({ ...this.json, buffers: [{ byteLength: this.binary.length, uri }] }, null, 1);
  }

  glb() {
    const json = bytesOf(JSON.stringify({ buffers: [{ byteLength: this.binary.length }], ...this.json }));
    const padded = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const header = words(0x46546c67, 2, 28 + padded.length + this.binary.length, padded.length, 0x4e4f534a);
    return Buffer.concat([header, padded, words(this.binary.length, 0x004e4942), this.binary]);
  }
}
