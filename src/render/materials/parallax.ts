// Parallax occlusion mapping. Depths run from 0 at the surface to 1 at the black of the height map.
import { Break, Fn, float, If, int, Loop, mix, positionViewDirection, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { Texel } from '../shading/material-table.ts';
import { type TangentFrame, tangentFrame } from '../shading/normals.ts';
import type { Surface } from '../shading/surface.ts';

/** The sine of the flattest ray. Flatter ones would run across the whole image. */
const GRAZING = 0.1;

export class Parallax {
  /** What is added to the mesh's texture coordinates. */
  readonly shift: Node<'vec2'>;
  readonly #surface: Surface;
  readonly #frame: TangentFrame;
  readonly #uv: Node<'vec2'>;
  readonly #steps: Node<'vec2'>[];
  readonly #relief: Node<'vec4'>;
  /** Where the eye's ray ends, from `#uv`, and its depth. */
  readonly #hit: Node<'vec3'>;

  constructor(surface: Surface) {
    const { tangent, bitangent, normal } = tangentFrame(surface, 'heightMap', surface.uv('heightMap'));
    this.#surface = surface;
    this.#frame = { tangent: tangent.toVar(), bitangent: bitangent.toVar(), normal: normal.toVar() };
    this.#uv = surface.uv('heightMap').toVar();
    this.#steps = [this.#uv.dFdx().toVar(), this.#uv.dFdy().toVar()];
    this.#relief = surface.texel(Texel.Relief).toVar();
    this.#hit = Fn(() => this.#march())().toVar();
    const transform = surface.find('heightMap')?.transform ?? null;
    if (transform === null) this.shift = this.#hit.xy;
    else {
      const [a, b, { x, y }] = [surface.texel(transform), surface.texel(transform + 1), this.#hit];
      this.shift = vec2(b.y.mul(x).sub(a.y.mul(y)), a.x.mul(y).sub(b.x.mul(x))).div(a.x.mul(b.y).sub(a.y.mul(b.x)));
    }
  }

  /** How the coordinates change as a ray in view space rises through the whole depth. */
  #run(direction: Node<'vec3'>): Node<'vec2'> {
    const { tangent, bitangent, normal } = this.#frame;
    const across = vec2(direction.dot(tangent), direction.dot(bitangent).negate());
    return across.mul(this.#relief.x).div(direction.dot(normal).max(GRAZING)).toVar();
  }

  #depthAt(offset: Node<'vec2'>): Node<'float'> {
    return this.#surface
      .image('heightMap')
      .sample(this.#uv.add(offset))
      .grad(this.#steps[0], this.#steps[1])
      .r.oneMinus();
  }

  #march(): Node<'vec3'> {
    const [run, step] = [this.#run(positionViewDirection).negate(), this.#relief.y.reciprocal().toVar()];
    const [depth, above] = [float(0).toVar(), this.#depthAt(vec2(0)).toVar()];
    Loop(int(this.#relief.y), () => {
      const next = this.#depthAt(run.mul(depth.add(step)))
        .sub(depth.add(step))
        .toVar();
      If(next.lessThanEqual(0), () => {
        depth.addAssign(step.mul(above.div(above.sub(next).max(1e-6))));
        Break();
      });
      depth.addAssign(step);
      above.assign(next);
    });
    return vec3(run.mul(depth), depth);
  }

  /** The share of a light that gets past the relief to where the eye looks. */
  readonly light = (toLight: Node<'vec3'>): Node<'float'> => {
    const [run, hit, steps] = [this.#run(toLight), this.#hit, this.#relief.y];
    const buried = float(0).toVar();
    Loop(int(steps), ({ i }) => {
      const rise = float(i).add(1).div(steps).mul(hit.z).toVar();
      buried.assign(buried.max(hit.z.sub(rise).sub(this.#depthAt(hit.xy.add(run.mul(rise))))));
    });
    // A ray that only clips a ridge is half let through, which hides the steps.
    return mix(1, 0, buried.mul(steps).saturate());
  };
}
