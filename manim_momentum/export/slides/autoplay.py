"""The PresentationML timing that starts a slide's clip. python-pptx writes only a clip that waits for a click."""

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.slide import Slide

_AT_ONCE = '<p:cond delay="0"/>'
_WITH_THE_SLIDE = '<p:cond delay="indefinite"/><p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond>'
_SLIDE = "<p:tgtEl><p:sldTgt/></p:tgtEl>"


def start_with_slide(slide: Slide, shape_id: int, seconds: float) -> None:
    """The clip plays as the slide appears, and stays on its last frame. A click on it pauses it."""
    clip = f'<p:tgtEl><p:spTgt spid="{shape_id}"/></p:tgtEl>'
    on_click = f'<p:cond evt="onClick" delay="0">{clip}</p:cond>'
    play = _media_call(3, _WITH_THE_SLIDE, 1, "afterEffect", "playFrom(0.0)", round(1000 * seconds), clip)
    pause = _media_call(9, _AT_ONCE, 2, "clickEffect", "togglePause", 1, clip)
    timing = f"""
    <p:timing {nsdecls("p")}><p:tnLst><p:par>
      <p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"><p:childTnLst>
        <p:seq concurrent="1" nextAc="seek">
          <p:cTn id="2" dur="indefinite" nodeType="mainSeq"><p:childTnLst>{play}</p:childTnLst></p:cTn>
          <p:prevCondLst><p:cond evt="onPrev" delay="0">{_SLIDE}</p:cond></p:prevCondLst>
          <p:nextCondLst><p:cond evt="onNext" delay="0">{_SLIDE}</p:cond></p:nextCondLst>
        </p:seq>
        <p:video><p:cMediaNode vol="100000">
          <p:cTn id="7" fill="hold" display="0"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst></p:cTn>
          {clip}
        </p:cMediaNode></p:video>
        <p:seq concurrent="1" nextAc="seek">
          <p:cTn id="8" restart="whenNotActive" fill="hold" evtFilter="cancelBubble" nodeType="interactiveSeq">
            <p:stCondLst>{on_click}</p:stCondLst>
            <p:endSync evt="end" delay="0"><p:rtn val="all"/></p:endSync>
            <p:childTnLst>{pause}</p:childTnLst>
          </p:cTn>
          <p:nextCondLst>{on_click}</p:nextCondLst>
        </p:seq>
      </p:childTnLst></p:cTn>
    </p:par></p:tnLst></p:timing>"""
    slide.element.replace(slide.element.find(qn("p:timing")), parse_xml(timing))


def _media_call(first_id: int, start: str, preset: int, kind: str, command: str, millis: int, clip: str) -> str:
    """An effect stands three groups deep: the click, the step within the click, and the effect. It takes four ids."""
    behaviour = f'<p:cBhvr><p:cTn id="{first_id + 3}" dur="{millis}" fill="hold"/>{clip}</p:cBhvr>'
    effect = f'presetID="{preset}" presetClass="mediacall" presetSubtype="0" nodeType="{kind}"'
    call = _group(first_id + 2, _AT_ONCE, f'<p:cmd type="call" cmd="{command}">{behaviour}</p:cmd>', effect)
    return _group(first_id, start, _group(first_id + 1, _AT_ONCE, call))


def _group(node_id: int, start: str, content: str, attributes: str = "") -> str:
    return (
        f'<p:par><p:cTn id="{node_id}" fill="hold" {attributes}><p:stCondLst>{start}</p:stCondLst>'
        f"<p:childTnLst>{content}</p:childTnLst></p:cTn></p:par>"
    )
