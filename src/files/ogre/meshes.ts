import { Matrix4 } from 'three';
import { joinedGeometry } from '../collision-mesh.ts';
import { Faults, quote } from '../faults.ts';
import type { ModelBuilder, Piece } from '../model-builder.ts';
import { warn } from '../model-data.ts';
import type { ReadContext, SideFile } from '../reader.ts';
import { remember } from '../remember.ts';
import { parseMesh } from './mesh.ts';

export interface LoadedMesh {
  /** Their `part`s are the numbers of submeshes. */
  pieces: Piece[];
  materials: string[];
}

/** A binary mesh starts with a chunk's id and this text. */
const isBinary = (bytes: Uint8Array): boolean =>
  new TextDecoder().decode(bytes.subarray(0, 40)).includes('[MeshSerializer');

/** The meshes of one scene. Each file is read once. */
export class MeshLibrary {
  readonly #context: ReadContext;
  readonly #builder: ModelBuilder;
  readonly #folders: readonly string[];
  readonly #files = new Map<string, Promise<SideFile>>();
  readonly #meshes = new Map<string, Promise<LoadedMesh | undefined>>();
  readonly #joined = new Map<string, number>();

  /** `folders` are where else to look, each with its final slash. */
  constructor(context: ReadContext, builder: ModelBuilder, folders: readonly string[] = []) {
    this.#context = context;
    this.#builder = builder;
    this.#folders = folders;
  }

  /** Starts to fetch it, so that a scene's meshes do not arrive one by one. */
  expect(reference: string): Promise<SideFile> {
    return remember(this.#files, reference, async () => {
      const names = /\.xml$/i.test(reference) ? [reference] : [`${reference}.xml`, reference];
      let first: SideFile | undefined;
      for (const path of ['', ...this.#folders].flatMap((folder) => names.map((name) => folder + name))) {
        const file = await this.#context.sideFile(path);
        if (file.found) return file;
        first ??= file;
      }
      return first as SideFile;
    });
  }

  /** Undefined, with a warning, if it is not to be had. */
  load(reference: string): Promise<LoadedMesh | undefined> {
    return remember(this.#meshes, reference, async () => {
      const file = await this.expect(reference);
      this.#files.delete(reference);
      const name = quote(reference);
      if (!file.found) warn(this.#builder.model, file.code, `Mesh ${name} ${file.problem}. ${file.remedy}`);
      else if (!isBinary(file.bytes))
        return this.add(file.bytes, new Faults(`${this.#context.name}: mesh ${name}`), name);
      else {
        const remedy = 'Run OgreXMLConverter on it, and keep the .mesh.xml that it writes beside it.';
        this.#builder.warn('binary-mesh', `Mesh ${name} is in OGRE's binary format, so it is left out. ${remedy}`);
      }
    });
  }

  /** `name` is for messages. */
  add(bytes: Uint8Array, faults: Faults, name: string): LoadedMesh {
    const { soups, materials, unread, hasLevels } = parseMesh(bytes, faults);
    if (unread.length > 0)
      this.#builder.warn(
        'unread',
        `Mesh ${name} is shown at rest, without its ${unread.join(' or ')}. Export it as glTF.`,
      );
    if (hasLevels)
      this.#builder.warn(
        'unread-levels',
        `Only the finest level of detail of mesh ${name} is read. The engine makes its own.`,
      );
    const pieces = soups.flatMap((soup) => this.#builder.addSoup(soup, `mesh ${name}`));
    return { pieces: pieces.sort((a, b) => a.part - b.part), materials };
  }

  /** The number of one geometry that has all of some pieces. */
  joined(pieces: readonly Piece[]): number | undefined {
    if (pieces.length < 2) return pieces.at(0)?.geometry;
    const { geometries } = this.#builder.model;
    return remember(this.#joined, pieces.map(({ geometry }) => geometry).join(), () => {
      const placed = pieces.map(({ geometry }) => ({ data: geometries[geometry], matrix: new Matrix4() }));
      this.#builder.countCopies(placed, 'collision meshes');
      return geometries.push(joinedGeometry(placed)) - 1;
    });
  }
}
