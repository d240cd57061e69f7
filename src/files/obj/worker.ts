import { serve } from '../worker/serve.ts';
import { readObj } from './read.ts';

serve(readObj);
