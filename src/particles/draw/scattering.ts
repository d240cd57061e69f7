import { diffuseColor, normalView, positionViewDirection } from 'three/tsl';
import { LightingModel, type Node, type NodeBuilder } from 'three/webgpu';

type Reflected = Record<'directDiffuse' | 'indirectDiffuse', Node<'vec3'>>;

/** Light in a thin cloud: it reaches well round to the far side, and shines through towards the eye. */
export class Scattering extends LightingModel {
  override direct(input: unknown): void {
    const { lightDirection, lightColor, reflectedLight } = input as Record<
      'lightDirection' | 'lightColor',
      Node<'vec3'>
    > & {
      reflectedLight: Reflected;
    };
    const wrapped = normalView.dot(lightDirection).mul(0.35).add(0.55);
    const through = positionViewDirection.dot(lightDirection).negate().saturate().pow4().mul(0.6);
    reflectedLight.directDiffuse.addAssign(lightColor.mul(diffuseColor.rgb).mul(wrapped.add(through).div(Math.PI)));
  }

  override indirect(builder: NodeBuilder): void {
    const { irradiance, reflectedLight } = builder.context as { irradiance: Node<'vec3'>; reflectedLight: Reflected };
    reflectedLight.indirectDiffuse.addAssign(irradiance.mul(diffuseColor.rgb).div(Math.PI));
  }

  /** It mirrors nothing. */
  override indirectRadiance(): void {}
}
