import {el, hint} from "./dom.js";
import {field} from "./forms.js";
import * as three from "./vendor-three.js";

const TURNS = {ArrowLeft: [0, -0.15], ArrowRight: [0, 0.15], ArrowUp: [-0.15, 0], ArrowDown: [0.15, 0]};
const [WIDTH, HEIGHT] = [768, 576];
// A browser has only a few WebGL contexts, so all meshes share one, and each copies its picture from it.
const renderer = new three.WebGLRenderer({antialias: true, alpha: true});
renderer.setSize(WIDTH, HEIGHT, false);
let uploaded = null;

async function meshOf(glb) {
  const {scene} = await new three.GLTFLoader().parseAsync(await glb.arrayBuffer(), "");
  const {geometry} = scene.getObjectByProperty("isMesh", true);
  geometry.center().computeVertexNormals();
  geometry.computeBoundingSphere();
  return new three.Mesh(geometry, new three.MeshLambertMaterial({vertexColors: true, side: three.DoubleSide}));
}

export async function viewer(glb) {
  const mesh = await meshOf(glb), radius = mesh.geometry.boundingSphere.radius;
  const canvas = el("canvas", {width: WIDTH, height: HEIGHT, tabIndex: 0, role: "img", ariaLabel: "The mesh"});
  const camera = new three.PerspectiveCamera(40, WIDTH / HEIGHT, radius / 50, radius * 50), light = new three.DirectionalLight(0xffffff, 1.5);
  const scene = new three.Scene().add(mesh, light, new three.AmbientLight(0xffffff, 1.8)), context = canvas.getContext("2d");
  function draw() {
    if (uploaded !== mesh) uploaded?.geometry.dispose();
    uploaded = mesh;
    renderer.render(scene, camera);
    context.clearRect(0, 0, WIDTH, HEIGHT);
    context.drawImage(renderer.domElement, 0, 0);
  }
  function turn(x, y) {
    mesh.rotation.set(mesh.rotation.x + x, mesh.rotation.y + y, 0);
    draw();
  }
  function zoom({target}) {
    Object.assign(camera, {zoom: target.valueAsNumber}).updateProjectionMatrix();
    draw();
  }
  camera.position.z = 3 * radius;
  light.position.set(1, 1, 2);
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => event.buttons && turn(event.movementY / 100, event.movementX / 100);
  canvas.onkeydown = (event) => {
    if (!(event.key in TURNS)) return;
    event.preventDefault();
    turn(...TURNS[event.key]);
  };
  draw();
  // The wheel is left to scroll the page.
  return [canvas, hint("Drag it, or use the arrow keys."), field("Zoom", "input", {type: "range", min: 0.5, max: 4, step: 0.1, value: 1, oninput: zoom})];
}
