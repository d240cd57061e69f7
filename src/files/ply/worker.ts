import { serve } from '../worker/serve.ts';
import { readPly } from './read.ts';

serve(readPly);
