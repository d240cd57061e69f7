import type { Texture } from 'three/webgpu';
import type { Geometry } from '../../geometry/geometry.ts';
import type { EmitterValues } from '../components.ts';

/** What takes a shader of its own. */
export interface Variant {
  readonly draw: EmitterValues['draw'];
  /** It only adds light, and so needs no order. */
  readonly adds: boolean;
  readonly lit: boolean;
  readonly soft: boolean;
  /** Particles fade from cell to cell, and sprites cut. */
  readonly cells: 'one' | 'fade' | 'cut';
  readonly sprite: boolean;
  readonly onTop: boolean;
}

/** The texels that all records of one emitter, or a sprite's one, share. */
export const Style = {
  /** Size, its variation, the address of the curves, and a cell's width over its height. */
  Size: 0,
  /** With opacity. */
  Color: 1,
  /** Turn at birth, turn over a life, glow, and the share of the size over which it is soft. */
  Turn: 2,
  /** Columns, rows, cells in a life (a sprite's cell), and whether the first is random. */
  Cells: 3,
  /** A streak's seconds. Where an upright particle points. A sprite's anchor and whether its size is in pixels. A mesh's alignment, roughness, metal and cut-off. */
  Shape: 4,
  /** Of a mesh. */
  Emissive: 5,
} as const;
export const STYLE_TEXELS = 6;

/** How some records are drawn. Neighbours with one `id` share a draw. */
export interface Manner {
  readonly id: number;
  readonly variant: Variant;
  readonly image: Texture | null;
  readonly mesh: { readonly geometry: Geometry } | null;
  /** Its `Style`, but for the address of the curves. */
  readonly numbers: Float32Array;
  readonly curves: EmitterValues['overLife'];
  readonly sorted: boolean;
}

/** Streaks and meshes need a velocity too. */
export const texelsOf = ({ draw }: Variant): number => (draw === 'streak' || draw === 'mesh' ? 2 : 1);
