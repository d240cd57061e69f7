import { normalWorld } from 'three/tsl';
import { LightingNode, type Node, type NodeBuilder } from 'three/webgpu';

/** What a surface of that roughness mirrors in a world direction. */
export type Radiance = (direction: Node<'vec3'>, roughness: Node<'float'>) => Node<'vec3'>;
export type Irradiance = (normal: Node<'vec3'>) => Node<'vec3'>;

interface AmbientContext {
  lightingModel: { indirectRadiance(at: Radiance, builder: NodeBuilder): void };
  irradiance: Node<'vec3'>;
}

/** The shader's light from all around. */
export class AmbientLighting extends LightingNode {
  readonly #radiance: Radiance;
  readonly #irradiance: Irradiance;

  constructor(radiance: Radiance, irradiance: Irradiance) {
    super();
    this.#radiance = radiance;
    this.#irradiance = irradiance;
  }

  override setup(builder: NodeBuilder): undefined {
    const { lightingModel, irradiance } = builder.context as AmbientContext;
    lightingModel.indirectRadiance(this.#radiance, builder);
    irradiance.addAssign(this.#irradiance(normalWorld));
  }
}
