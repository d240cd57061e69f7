import {
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  LineSegments,
  Mesh,
  type NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  Scene,
} from 'three/webgpu';
import { lineMaterial } from '../../render/debug/wires.ts';
import type { Pass, PassContext } from '../../render/extensions.ts';
import type { Sketch, Vertices } from './sketch.ts';

type Shape = LineSegments<BufferGeometry, NodeMaterial> | Mesh<BufferGeometry, NodeMaterial>;

/** The opacity of faces, and of edges that something covers. */
const [FACES, COVERED] = [0.4, 0.16];

function materialOf(opacity: number, depthTest: boolean): NodeMaterial {
  return Object.assign(lineMaterial('white', opacity), {
    depthTest,
    vertexColors: true,
    side: DoubleSide,
    forceSinglePass: true,
    blending: CustomBlending,
    blendSrcAlpha: OneFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
  });
}

/** Draws a sketch straight after the scene, while its depth is still there. */
export class SketchPass implements Pass {
  readonly name = 'debug views';
  readonly after = 'scene';
  readonly #sketch: Sketch;
  readonly #faces: Shape[] = [new Mesh(new BufferGeometry(), materialOf(FACES, true))];
  readonly #edges: Shape[] = [materialOf(COVERED, false), materialOf(1, true)].map(
    (material) => new LineSegments(new BufferGeometry(), material),
  );
  readonly #scene = new Scene().add(...this.#faces, ...this.#edges);

  constructor(sketch: Sketch) {
    this.#sketch = sketch;
    for (const shape of this.#scene.children) Object.assign(shape, { frustumCulled: false, visible: false });
  }

  /** Call it when the sketch has changed. */
  update(): void {
    show(this.#sketch.faces, this.#faces);
    show(this.#sketch.edges, this.#edges);
  }

  draw({ renderer, camera, origin, view }: PassContext): void {
    if (view.aside || (view.sector ?? null) !== this.#sketch.sector) return;
    this.#scene.position.fromArray(this.#sketch.origin.map((at, axis) => at - origin[axis]));
    renderer.render(this.#scene, camera);
  }

  dispose(): void {
    for (const { geometry, material } of [...this.#faces, ...this.#edges]) {
      geometry.dispose();
      material.dispose();
    }
  }
}

function show({ data, count }: Vertices, shapes: readonly Shape[]): void {
  let { geometry } = shapes[0];
  if (geometry.getAttribute('position')?.array !== data) {
    const buffer = new InterleavedBuffer(data, 6);
    geometry.dispose();
    geometry = new BufferGeometry()
      .setAttribute('position', new InterleavedBufferAttribute(buffer, 3, 0))
      .setAttribute('color', new InterleavedBufferAttribute(buffer, 3, 3));
  }
  geometry.getAttribute('position').needsUpdate = true;
  geometry.setDrawRange(0, count);
  for (const shape of shapes) Object.assign(shape, { geometry, visible: count > 0 });
}
