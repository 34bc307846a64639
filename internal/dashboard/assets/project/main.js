import { about } from "../lib/api.js";
import { start } from "../lib/shell.js";
import { devicesPage } from "./devices.js";
import { editorPage } from "./editor.js";
import { explorationPage, explorationsPage } from "./explorations.js";
import { countHeals, healsPage } from "./heals.js";
import { sessionPage } from "./live.js";
import { memoryPage } from "./memory.js";
import { modelsPage } from "./models.js";
import { countPictures, picturesPage } from "./pictures.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";
import { sessionsPage } from "./sessions.js";
import { testsPage } from "./tests.js";
import { trendsPage } from "./trends.js";

start(about.project, [
  { name: "Runs", icon: "runs", key: "r", list: runsPage, item: runPage },
  { name: "Tests", icon: "tests", key: "t", list: testsPage, item: editorPage },
  { name: "Heals", icon: "heals", key: "h", list: healsPage },
  { name: "Pictures", icon: "picture", key: "p", list: picturesPage },
  { name: "Explorations", icon: "explore", key: "e", list: explorationsPage, item: explorationPage },
  { name: "Trends", icon: "trends", key: "n", list: trendsPage },
  { name: "Memory", icon: "memory", key: "m", list: memoryPage },
  { name: "Devices", icon: "phone", key: "d", list: devicesPage },
  { name: "Live screen", icon: "live", key: "l", list: sessionsPage, item: sessionPage },
  { name: "Models", icon: "model", key: "o", list: modelsPage },
]);

countHeals();
addEventListener("hashchange", countHeals);
countPictures();
addEventListener("hashchange", countPictures);
