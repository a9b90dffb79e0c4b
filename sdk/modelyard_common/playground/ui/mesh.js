import * as three from "./vendor-three.js";

const TURNS = {ArrowLeft: [0, -0.15], ArrowRight: [0, 0.15], ArrowUp: [-0.15, 0], ArrowDown: [0.15, 0]};
const bytes = (coded) => Uint8Array.from(atob(coded), (letter) => letter.charCodeAt(0));
// A browser has only a few WebGL contexts, so each mesh frees the last one's.
let release = () => {};

function meshOf({vertices, faces, colours}) {
  const geometry = new three.BufferGeometry();
  const linear = Float32Array.from(bytes(colours), (value) => (value / 255) ** 2.2);
  geometry.setAttribute("position", new three.BufferAttribute(new Float32Array(bytes(vertices).buffer), 3));
  geometry.setAttribute("color", new three.BufferAttribute(linear, 3));
  geometry.setIndex(new three.BufferAttribute(new Uint32Array(bytes(faces).buffer), 1));
  geometry.center().computeVertexNormals();
  geometry.computeBoundingSphere();
  return new three.Mesh(geometry, new three.MeshLambertMaterial({vertexColors: true, side: three.DoubleSide}));
}

export function viewer(answer) {
  release();
  const mesh = meshOf(answer), radius = mesh.geometry.boundingSphere.radius;
  const renderer = new three.WebGLRenderer({antialias: true, alpha: true}), canvas = renderer.domElement;
  const camera = new three.PerspectiveCamera(40, 4 / 3, radius / 50, radius * 50), light = new three.DirectionalLight(0xffffff, 1.5);
  const scene = new three.Scene().add(mesh, light, new three.AmbientLight(0xffffff, 1.8));
  const draw = () => renderer.render(scene, camera);
  renderer.setSize(768, 576, false);
  camera.position.z = 3 * radius;
  light.position.set(1, 1, 2);
  new three.OrbitControls(camera, canvas).addEventListener("change", draw);
  Object.assign(canvas, {tabIndex: 0, role: "img", ariaLabel: "The mesh"});
  canvas.onkeydown = (event) => {
    if (!(event.key in TURNS)) return;
    event.preventDefault();
    mesh.rotation.x += TURNS[event.key][0];
    mesh.rotation.y += TURNS[event.key][1];
    draw();
  };
  release = () => renderer.forceContextLoss();
  draw();
  return canvas;
}
