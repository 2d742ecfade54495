"""A manifest in XML."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bomber.entries.projects.project import Project
from bomber.entries.recipe import EntryError


def read_xml(project: Project, name: str) -> Element:
    """Its tags have no namespaces."""
    try:
        root = ElementTree.fromstring(project.data(name))
    except ElementTree.ParseError as error:
        raise EntryError(f"{name}:{error.position[0]}: not valid XML: {error}") from None
    except (LookupError, ValueError) as error:  # an encoding that the parser lacks
        raise EntryError(f"{name}: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
