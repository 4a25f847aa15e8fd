// The microphone stays open between takes, so that none loses its first word while it starts.
import { element } from "./elements.js";

const LONGEST_TAKE = 115_000; // milliseconds; the server takes two minutes
let microphone = null;

function showLevel(stream) {
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  const samples = new Float32Array(analyser.fftSize);
  context.createMediaStreamSource(stream).connect(analyser);
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    element("level").value = 20 * Math.log10(Math.max(1e-3, ...samples.map(Math.abs)));
    if (stream.active) return;
    clearInterval(timer);
    context.close();
  }, 50);
}

// Gives the recorder once it runs, and calls `keep` with the take when it has been stopped.
export async function startRecording(keep) {
  if (!microphone?.active) {
    // The film levels each take as a whole, which a gain that wanders would spoil.
    microphone = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false, echoCancellation: false } });
    showLevel(microphone);
  }
  const recorder = new MediaRecorder(microphone, { audioBitsPerSecond: 128_000 });
  const timer = setTimeout(() => recorder.stop(), LONGEST_TAKE);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(timer);
    keep(data);
  };
  recorder.start();
  return recorder;
}

export function closeMicrophone() {
  for (const track of microphone?.getTracks() ?? []) track.stop();
}
