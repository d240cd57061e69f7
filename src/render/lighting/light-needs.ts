import type { ComponentValues } from '../../core/component.ts';
import type { Light } from '../../scene/components.ts';

type Values = Pick<ComponentValues<typeof Light>, 'type' | 'shadows' | 'shadowEdge' | 'scope' | 'attenuation'>;

/** What shaders need for some lights. Those that are dark, hidden or out of view count, so that lighting one builds nothing. */
export interface LightNeeds {
  readonly shadows: { readonly directional: boolean; readonly local: boolean };
  readonly soft: boolean;
  readonly scopes: boolean;
  readonly areas: boolean;
  readonly attenuation: boolean;
}

export function needsOf(lights: readonly Values[]): LightNeeds {
  const casting = lights.filter(({ shadows }) => shadows);
  return {
    shadows: {
      directional: casting.some(({ type }) => type === 'directional'),
      local: casting.some(({ type }) => type !== 'directional'),
    },
    soft: casting.some(({ shadowEdge }) => shadowEdge === 'soft'),
    scopes: lights.some(({ scope }) => scope !== null),
    areas: lights.some(({ type }) => type === 'area'),
    attenuation: lights.some(({ attenuation }) => attenuation),
  };
}
