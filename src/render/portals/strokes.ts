import { attribute, positionGeometry, texture, vec4 } from 'three/tsl';
import {
  BufferAttribute,
  BufferGeometry,
  CustomBlending,
  DataTexture,
  DoubleSide,
  GreaterDepth,
  Group,
  LessDepth,
  LessEqualDepth,
  LinearFilter,
  Mesh,
  NodeMaterial,
  type Object3D,
  OneFactor,
  SrcColorFactor,
  type Texture,
  type Vector3,
  ZeroFactor,
} from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';

/** A run of flat triangles with one material. */
export interface Stroke {
  readonly material: NodeMaterial;
  readonly start: number;
  count: number;
}

/** `at` is in device coordinates. `place` is u, v and 1, each over its depth. */
export interface Corner {
  readonly at: Vector3;
  readonly place?: Vec3;
}

const ATTRIBUTES = ['position', 'color', 'place'];

/** Paints an image times the stroke's colour, wherever it is nearer than what is there. */
export function paintOf(image: Texture, state: Partial<NodeMaterial> = {}): NodeMaterial {
  const place = attribute('place', 'vec3');
  return Object.assign(new NodeMaterial(), {
    vertexNode: vec4(positionGeometry, 1),
    fragmentNode: texture(image, place.xy.div(place.z)).mul(vec4(attribute('color', 'vec3'), 1)),
    side: DoubleSide,
    depthFunc: LessDepth,
    ...state,
  });
}

class StrokeMesh extends Mesh {
  stroke: Stroke | null = null;
  override frustumCulled = false;

  /** Strokes share a geometry, so its range is set at the last moment. */
  override onBeforeRender(): void {
    this.geometry.setDrawRange(this.stroke?.start ?? 0, this.stroke?.count ?? 0);
  }
}

/** All the flat polygons of a frame's portals, in one buffer. */
export class Strokes {
  readonly #white = Object.assign(new DataTexture(Uint8Array.of(255, 255, 255, 255)), {
    minFilter: LinearFilter,
    magFilter: LinearFilter,
    needsUpdate: true,
  });
  /** Pushes depth back. */
  readonly open = paintOf(this.#white, { depthFunc: GreaterDepth, colorWrite: false });
  readonly paint = paintOf(this.#white);
  /** Writes depth, and multiplies the colour that is there. */
  readonly tint = paintOf(this.#white, {
    blending: CustomBlending,
    blendSrc: ZeroFactor,
    blendDst: SrcColorFactor,
    blendSrcAlpha: ZeroFactor,
    blendDstAlpha: OneFactor,
  });
  /** Paints where nothing is nearer, and leaves depth alone. */
  readonly fill = paintOf(this.#white, { depthFunc: LessEqualDepth, depthWrite: false });
  readonly #numbers: number[][] = ATTRIBUTES.map(() => []);
  readonly #meshes = new WeakMap<NodeMaterial, StrokeMesh[]>();
  readonly #group = new Group();
  #geometry = new BufferGeometry();

  begin(): void {
    // The first triangle has no area, for `blanks`.
    for (const numbers of this.#numbers) numbers.splice(0, Infinity, ...new Float32Array(9));
  }

  /** Adds a convex polygon to the end of `strokes`. */
  add(strokes: Stroke[], material: NodeMaterial, color: Vec3, corners: readonly Corner[]): void {
    if (corners.length < 3) return;
    const [positions, colors, places] = this.#numbers;
    if (strokes.at(-1)?.material !== material) strokes.push({ material, start: positions.length / 3, count: 0 });
    for (let i = 2; i < corners.length; i++) {
      for (const { at, place = [0, 0, 1] } of [corners[0], corners[i - 1], corners[i]]) {
        positions.push(at.x, at.y, at.z);
        colors.push(...color);
        places.push(...place);
      }
      strokes[strokes.length - 1].count += 3;
    }
  }

  /** Hands the frame's polygons to their buffers. */
  end(): void {
    const { length } = this.#numbers[0];
    if (length > (this.#geometry.attributes.position?.array.length ?? 0)) {
      this.#geometry.dispose();
      this.#geometry = new BufferGeometry();
      for (const name of ATTRIBUTES)
        this.#geometry.setAttribute(name, new BufferAttribute(new Float32Array(2 * length), 3));
    }
    for (const [index, name] of ATTRIBUTES.entries()) {
      const buffer = this.#geometry.attributes[name] as BufferAttribute;
      buffer.set(this.#numbers[index]).needsUpdate = true;
    }
  }

  /** An object that draws them in order, and then `after`. It is good until the next call. */
  objectOf(strokes: readonly Stroke[], after?: Object3D): Object3D {
    const used = new Map<NodeMaterial, number>();
    this.#group.children = strokes.map((stroke) => {
      const { material } = stroke;
      const [meshes, index] = [this.#meshes.get(material) ?? [], used.get(material) ?? 0];
      this.#meshes.set(material, meshes);
      used.set(material, index + 1);
      meshes[index] ??= new StrokeMesh(this.#geometry, material);
      return Object.assign(meshes[index], { stroke, geometry: this.#geometry });
    });
    if (after) this.#group.children.push(after);
    return this.#group;
  }

  /** An object that draws nothing, and has the shaders built. */
  blanks(): Object3D {
    return this.objectOf(
      [this.open, this.paint, this.tint, this.fill].map((material) => ({ material, start: 0, count: 3 })),
    );
  }

  dispose(): void {
    for (const part of [this.open, this.paint, this.tint, this.fill, this.#white, this.#geometry]) part.dispose();
  }
}
