import { serve } from '../worker/serve.ts';
import { readCollada } from './read.ts';

serve(readCollada);
