import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { pile } from './pile.ts';

describe.each([true, false])('in a page whose isolation is %s', (isolated) => {
  const site = useBrowser('webgl2', { isolated, modules: { piles: 'test/physics/pile.ts' } });

  test('a pile falls exactly as in Node, on threads if there can be any', async () => {
    const inNode = await pile();
    expect(inNode.touches).toBeGreaterThan(400);
    expect(await site.page.evaluate('typeof SharedArrayBuffer')).toBe(isolated ? 'function' : 'undefined');
    expect(await site.page.evaluate('piles.pile()')).toEqual({ ...inNode, threads: Number(isolated), reports: [] });
    expect(site.messages).toEqual([]);
  });
});
