import { quote } from '../faults.ts';
import { emptyModel, type ModelData, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { remember } from '../remember.ts';
import type { DecoderSource } from '../worker/serve.ts';
import type { Container } from './container.ts';
import type { Entry } from './entry.ts';

const KNOWN_EXTENSIONS = new Set([
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_accessor_float64',
  'KHR_animation_pointer',
  'KHR_collision_shapes',
  'KHR_draco_mesh_compression',
  'KHR_implicit_shapes',
  'KHR_lights_punctual',
  'KHR_materials_anisotropy',
  'KHR_materials_clearcoat',
  'KHR_materials_dispersion',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_iridescence',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_sheen',
  'KHR_materials_specular',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_materials_volume',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_physics_rigid_bodies',
  'KHR_texture_basisu',
  'KHR_texture_transform',
  'KHR_xmp_json_ld',
  'MSFT_lod',
]);

/** A glTF being read: its lists, the model that it is becoming, and how much that has cost. */
export class GltfDocument {
  readonly root: Entry;
  readonly binary: Uint8Array | undefined;
  readonly context: ReadContext;
  readonly decoder: DecoderSource;
  readonly model: ModelData;
  readonly #lists = new Map<string, Entry[]>();
  readonly #spent = { vertices: 0, corners: 0, decodedBytes: 0, nodes: 0 };

  constructor({ format, root, binary }: Container, context: ReadContext, decoder: DecoderSource) {
    this.root = root;
    this.binary = binary;
    this.context = context;
    this.decoder = decoder;
    this.model = emptyModel(format);
    this.#checkExtensions();
  }

  /** A top-level list, such as `nodes`. Its entries keep their identity, so they can be keys. */
  all(key: string): Entry[] {
    return remember(this.#lists, key, () => this.root.children(key));
  }

  /** Counts towards a limit. A small file can ask for much: it may use one accessor, or one instance list, many times. */
  spend(limit: 'vertices' | 'corners' | 'decodedBytes' | 'nodes', amount: number, at: Entry): void {
    this.#spent[limit] += amount;
    at.faults.limit(limit, this.#spent[limit], at.place);
  }

  warn(code: string, at: Entry, message: string): void {
    warn(this.model, code, `${at.place}: ${message}`);
  }

  #checkExtensions(): void {
    const unknown = (key: string) =>
      this.root
        .list(key)
        .map(String)
        .filter((name) => !KNOWN_EXTENSIONS.has(name));
    const [required] = unknown('extensionsRequired');
    if (required !== undefined) {
      const problem = `the extension ${quote(required)} is not supported`;
      throw this.root.faults.unsupported('extensionsRequired', problem, 'Export the model without it.');
    }
    for (const name of unknown('extensionsUsed')) {
      warn(
        this.model,
        'gltf-extension',
        `The extension ${quote(name)} is not supported, so the model is shown without it.`,
      );
    }
  }
}
