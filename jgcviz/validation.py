"""Check the JSON that a page sends against a model of it."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from jgcviz.errors import InputError

Row = Annotated[int, Field(ge=0, lt=2**31)]
Rows = Annotated[list[Row], AfterValidator(lambda rows: list(dict.fromkeys(rows)))]
Author = Annotated[str, AfterValidator(str.strip)]


class Request(BaseModel):
    """Nothing is converted, so "1" is no number. Unknown fields and nulls count as absent."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        return {name: value for name, value in content.items() if value is not None}

    @classmethod
    def of(cls, content: Any) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
        field = ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise InputError(f"The request lacks {field}.")
        if first["type"] == "model_type":
            raise InputError("A request and its parts must be JSON objects.")
        raise InputError(f"{field}: {first['msg']}.")
