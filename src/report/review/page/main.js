// The review page. It draws what the server says and reports what the user does.

import { startCanvas } from './canvas.js';
import { startClasses } from './classes.js';
import { causeOf, complain } from './dom.js';
import { startDownloads } from './downloads.js';
import { startExplanation } from './explanation.js';
import { startGrid } from './grid.js';
import { startKeys } from './keys.js';
import { startPointer } from './pointer.js';
import { isReadOnly } from './server.js';
import { startSheets } from './sheet.js';
import { startSteps } from './steps.js';
import { startSuggestions } from './suggestions.js';
import { startSwitches } from './switches.js';
import { startTable } from './table.js';
import { startToolbar } from './toolbar.js';

document.body.classList.toggle('read-only', isReadOnly);
startCanvas();
startClasses();
startDownloads();
startExplanation();
startGrid();
startKeys();
startPointer();
startSteps();
startSuggestions();
startSwitches();
startTable();
startToolbar();
startSheets().catch(error => complain(causeOf(error)));
