import { renderGroup, uniform } from 'three/tsl';
import { Vector2, Vector3 } from 'three/webgpu';
import { DentTable } from '../batching/dent-table.ts';
import type { MorphTable } from '../batching/morph-table.ts';
import type { PoseTables } from '../batching/pose-tables.ts';
import type { Hook, SlotColumn } from '../extensions.ts';
import type { MatrixTable } from '../gpu/matrix-table.ts';
import { Table } from '../gpu/table.ts';
import { Parts } from '../parts/parts.ts';

/** The tables and uniforms that every shader reads. */
export class ShaderData {
  /** Three texels a slot. */
  readonly matrices: MatrixTable;
  /** Two texels a slot: tint and opacity; then its material's address, its scope of light and whether it receives shadows, and its dent's address. */
  readonly looks = new Table<Float32Array>(new Float32Array(0));
  /** The entries of every instanced draw in the frame. */
  readonly instances = new Table<Uint32Array>(new Uint32Array(0));
  /** How each staged slot is drawn, and two texels for each stand-in. */
  readonly marks = new Table<Uint32Array>(new Uint32Array(0));
  readonly standIns = new Table<Float32Array>(new Float32Array(0));
  readonly materials: Table<Float32Array>;
  readonly poses: PoseTables;
  readonly morphs: MorphTable;
  readonly dents = new DentTable();
  readonly columns = new Map<SlotColumn, Table<Float32Array>>();
  /** Those that shaders have made. They go when the shaders do. */
  readonly readers: { dispose(): void }[] = [];
  readonly parts = new Parts();
  hooks: readonly Hook[] = [];
  /** Whether surfaces take their colour from their level. Shaders have to be built again when it changes. */
  showLevels = false;
  readonly time = uniform(0).setGroup(renderGroup);
  readonly exposure = uniform(1).setGroup(renderGroup);
  /** The origin, wrapped. */
  readonly patternOrigin = uniform(new Vector3()).setGroup(renderGroup);
  /** One CSS pixel of the present view, in clip space. */
  readonly pixel = uniform(new Vector2()).setGroup(renderGroup);

  constructor(matrices: MatrixTable, materials: Table<Float32Array>, poses: PoseTables, morphs: MorphTable) {
    this.matrices = matrices;
    this.materials = materials;
    this.poses = poses;
    this.morphs = morphs;
  }

  get tables(): Table<Float32Array | Uint32Array>[] {
    return [
      this.matrices,
      this.looks,
      this.instances,
      this.marks,
      this.standIns,
      this.materials,
      this.poses.entries,
      this.poses.palettes,
      this.morphs.table,
      this.dents.table,
      ...this.columns.values(),
    ];
  }
}
