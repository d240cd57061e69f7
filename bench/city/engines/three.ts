import { drive } from '../../harness/page.ts';
import { threeCity } from '../build-three.ts';
import type { CitySettings } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => threeCity(canvas, settings));
