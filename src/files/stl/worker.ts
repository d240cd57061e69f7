import { serve } from '../worker/serve.ts';
import { readStl } from './read.ts';

serve(readStl);
