import { drive } from '../../harness/page.ts';
import { cycloramaCity } from '../build-cyclorama.ts';

drive(cycloramaCity);
