"""The settings of one recogniser: recognition has one, and so has the linker's mention detection."""

from duanwen.encoder.settings import EncoderSettings
from duanwen.recognition.examples.settings import FragmentSettings
from duanwen.recognition.ranker.settings import RankerSettings
from duanwen.recognition.tagger.settings import NAMED_VARIANTS, TaggerSettings
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.settings import Settings


class Recipe(Settings):
    encoder: EncoderSettings = EncoderSettings()
    taggers: TaggerSettings = TaggerSettings()
    fragments: FragmentSettings = FragmentSettings()
    templates: TemplateSettings = TemplateSettings()
    ranker: RankerSettings = RankerSettings()

    def with_word_sets(self) -> "Recipe":
        """The default variant also reads the word sets, once there are vectors."""
        default = self.taggers.variants.get("default")
        if default != NAMED_VARIANTS["default"]:
            return self
        default = default.model_copy(update={"inputs": [*default.inputs, "word_sets"]})
        taggers = self.taggers.model_copy(update={"variants": self.taggers.variants | {"default": default}})
        return self.model_copy(update={"taggers": taggers})

    def encoders(self) -> dict[str, EncoderSettings]:
        """The encoders of all variants, by key."""
        return {encoder.key: encoder for encoder in filter(None, map(self.encoder_of, self.taggers.variants))}

    def encoder_of(self, variant: str) -> EncoderSettings | None:
        """The encoder that a variant reads, if any. One that is to be fine-tuned is never quantised."""
        settings = self.taggers.variants[variant]
        if "encoder" not in settings.inputs:
            return None
        encoder = settings.encoder or self.encoder
        return encoder.model_copy(update={"quantize": False}) if self.taggers.training.fine_tune else encoder
