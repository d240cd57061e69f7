// What a load remembers for the next save, beside the component `Kept`.
import { Asset } from '../../core/asset.ts';
import { factSchema } from '../../core/facts.ts';
import type { Json } from '../../core/fields.ts';
import { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { Model } from '../../files/model.ts';
import type { Origin } from '../../files/origin.ts';
import type { Link } from '../components.ts';
import type { Fetched } from './document.ts';
import type { JsonObject } from './json.ts';
import { NO_FIELDS } from './prefab.ts';

export interface KeptJson {
  readonly json: JsonObject;
  readonly links: readonly Link[];
}

/** A named asset that this engine cannot make. */
export class KeptAsset extends Asset {
  readonly kind: string;
  readonly json: Json;
  links: readonly Link[] = [];

  constructor(kind: string, json: Json) {
    super(NO_FIELDS, NO_FIELDS.defaults);
    this.kind = kind;
    this.json = json;
  }
}

/** The parts of a file that belong to no node. */
export interface FileLeftovers {
  schema?: Json;
  /** Ids among `nodes` that do not exist. */
  children: readonly string[];
  camera?: Node;
  /** Saved states that no plugin claimed. */
  states?: KeptJson;
}

/** By the root of a loaded file, or by the world that one was restored into. */
export const fileLeftovers = new WeakMap<Node | World, FileLeftovers>();

/** By model or prefab: edits of assets that it no longer has. */
export const keptEdits = new WeakMap<Asset, KeptJson>();

/** The prefabs, textures and sounds that stand in for files that were not to be had, and the world file that named each. */
export const absentFiles = new WeakMap<Asset, { file: Fetched; namedIn: Origin }>();

/** The model of an asset that a file has named, though the model itself may have no instance. */
export const lenders = new WeakMap<Asset, Model>();

/** Handles of nodes that a file named but did not have. Unlike destroyed ones, they may come back with a model. */
export const unresolved = new WeakSet<Node>();

export function deadHandle(world: World, id: string): Node {
  return new Node(world, 0, id, factSchema.defaults);
}
