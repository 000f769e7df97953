// Each agent is an actor. The world that they share comes to each as its input.
import chase from "./chase.js";
import colony from "./colony.js";
import guard from "./guard.js";
import { contend } from "./protocol.js";
import schelling from "./schelling.js";
import wolves from "./wolves.js";

contend({ colony, chase, guard, wolves, schelling });
