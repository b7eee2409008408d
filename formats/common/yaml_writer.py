"""Plain data as YAML that the reader gives back unchanged."""

import yaml


class OneLine(dict[str, object]):
    """Written inside {}."""


class OneLineList(list[object]):
    """Written inside []."""


class _Dumper(yaml.SafeDumper):
    """Everything is read back as text, so `6` and `true` need no quotes."""

    yaml_implicit_resolvers = {}  # noqa: RUF012 (PyYAML's own setting)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(OneLine, lambda dumper, data: dumper.represent_mapping(dumper.DEFAULT_MAPPING_TAG, data, True))
_Dumper.add_representer(
    OneLineList, lambda dumper, data: dumper.represent_sequence(dumper.DEFAULT_SEQUENCE_TAG, data, True)
)


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
