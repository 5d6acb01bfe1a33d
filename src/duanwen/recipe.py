"""The settings of one recogniser: recognition has one, and so has the linker's mention detection."""

from duanwen.encoder.settings import EncoderSettings
from duanwen.fragments.settings import FragmentSettings
from duanwen.ranker.settings import RankerSettings
from duanwen.settings import Settings
from duanwen.tagger.settings import TaggerSettings
from duanwen.templates.settings import TemplateSettings


class Recipe(Settings):
    encoder: EncoderSettings = EncoderSettings()
    taggers: TaggerSettings = TaggerSettings()
    fragments: FragmentSettings = FragmentSettings()
    templates: TemplateSettings = TemplateSettings()
    ranker: RankerSettings = RankerSettings()

    def encoder_of(self, variant: str) -> EncoderSettings | None:
        """The encoder that a variant reads, if any. One that is to be fine-tuned is never quantised."""
        settings = self.taggers.variants[variant]
        if "encoder" not in settings.inputs:
            return None
        encoder = settings.encoder or self.encoder
        return encoder.model_copy(update={"quantize": False}) if self.taggers.training.fine_tune else encoder
