"""The impact assessment, the particulars and the signatures."""

from ...generators.registry import GENERATORS
from ...version import VERSION
from ..ledger.history import History
from ..pdf.blocks import Block, facts, heading, paragraph, signatures, together
from .dossier import NOT_STATED, Dossier


def assessment(history: History, dossier: Dossier) -> list[Block]:
    return [
        heading("Towards an impact assessment under GDPR Article 35(7)"),
        paragraph("This gathers what Pulseveil knows under the article's four parts. It is not legal advice."),
        facts(_four_parts(history, dossier)),
        heading("Legal context"),
        paragraph(
            "GDPR Article 9: these are data concerning health, which must not be processed unless an exception "
            "applies, such as explicit consent (9(2)(a)) or scientific research under safeguards in law (9(2)(j)). "
            "A legal basis under Article 6 is needed as well. Making synthetic data is itself processing of the raw "
            "data."
        ),
        paragraph(
            "HIPAA, 45 CFR 164.514(b), knows two ways to de-identify: an expert's determination that the risk of "
            "identification is very small, or the removal of 18 kinds of identifier, dates other than the year among "
            "them, with no actual knowledge that the rest could identify someone. This report can inform such an "
            "expert. It is not that determination, and does not decide whether the file is still personal data."
        ),
        together(  # so that what is signed stands above the signatures
            heading("Particulars"),
            facts(_particulars(dossier)),
            signatures(["Responsible officer", "Data protection officer", "Chair of the board"]),
        ),
    ]


def _four_parts(history: History, dossier: Dossier) -> list[tuple[str, str]]:
    terms, study = dossier.terms, history.study
    generator = GENERATORS.get(dossier.setting.generator)
    smaller_unit = "" if study.unit.covers_person else " ε does not bound this for a whole person."
    approval = "Only an approved proposal can be released, once. " if study.needs_approval else ""
    return [
        (
            "(a) The processing and its purposes",
            "Records of wearable devices are turned into synthetic data on the steward's own systems. "
            f"{f'The generator: {generator.summary}' if generator else ''}\nPurpose: {terms.purpose or NOT_STATED}\n"
            f"Recipients: {dossier.terms.recipients or NOT_STATED}\nLegal basis: {terms.legal_basis or NOT_STATED}",
        ),
        (
            "(b) Necessity and proportionality",
            f"Intended analyses: {terms.analyses or NOT_STATED}\nRecipients get no raw readings, ids or dates. "
            "The table of analyses shows whether the file can serve the purpose. Where one figure about "
            "the group would do, a noisy answer shares less. Whether the purpose warrants the risk is for the board.",
        ),
        (
            "(c) Risks to rights and freedoms",
            "Such data can reveal illness, sleep and daily routine. A recipient, or anyone who obtains the file, may "
            f"try to learn who took part or something about them.{smaller_unit} The attacks and the list of what is "
            "not protected give the evidence. Misread synthetic data can also lead to wrong findings.",
        ),
        (
            "(d) Measures",
            f"Differential privacy at {dossier.setting.cost.text(study.unit)}, with secret noise that is never stored. "
            "New ids, and no real dates. A permanent budget for each id in this study, charged before any file can be "
            f"read. {approval}A note tells recipients what the data is not for. A withdrawal erases the person's "
            "readings from the study's stored data and keeps them out of later releases; it cannot recall earlier "
            "ones or reach backups. Agreements with recipients, and the security of the steward's systems, lie "
            "outside this report.",
        ),
    ]


def _particulars(dossier: Dossier) -> list[tuple[str, str]]:
    setting, proposal, release = dossier.setting, dossier.proposal, dossier.release
    options = ", ".join(f"{name} = {value}" for name, value in setting.options.items() if value != "")
    rows = [("Generator", f"{setting.generator}, version {setting.version}: {options}")]
    versions = [f"This report: Pulseveil {VERSION}."]
    if release:
        versions.append(f"The release: Pulseveil {release.published['pulseveil_version']}.")
    if dossier.evidence:
        versions.append(f"The trials: {', '.join(map(' '.join, dossier.evidence.versions.items()))}.")
    rows.append(("Versions", " ".join(versions)))
    if proposal:
        rows += [("Proposal's hash", proposal.hash), ("Proposed", f"{proposal.created[:10]}, by {proposal.created_by}")]
        if approval := proposal.decision:
            decision = f"{approval.board}, reference {approval.reference}, on {approval.date}"
            recorded = f"recorded on {approval.recorded[:10]} by {approval.recorded_by}"
            rows.append(("Decision", f"{approval.ruling.capitalize()} by {decision}; {recorded}"))
        for wrong in proposal.corrected:
            entry = f"{wrong.ruling} by {wrong.board}, reference {wrong.reference}, on {wrong.date}"
            rows.append(("Corrected", f"On {wrong.recorded[:10]}, {wrong.recorded_by} had recorded: {entry}"))
        if proposal.amendments:
            rows.append(("Amended", f"By withdrawal, on {', '.join(sorted({at[:10] for at in proposal.amendments}))}"))
    if release:
        rows.append(("Released file's hash", release.published["sha256"]))
    return rows
