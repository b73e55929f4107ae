# case: first-question
# advice: The memory and the template do not agree yet. "One input key expected" calls for `input_key="question"`, and "should be a list" for `return_messages=True`. "Missing some input keys" names a variable that nothing fills: this chain gets `branch`, `question` and the `memory_key`.
from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferMemory
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder


def make_workshop_chain(model):
    prompt = ChatPromptTemplate.from_messages(
        [
            ("system", "You run the desk at the {branch} branch."),
            MessagesPlaceholder("history"),
            ("human", "{question}"),
        ]
    )
    memory = ConversationBufferMemory(return_messages=True)
    return LLMChain(llm=model, prompt=prompt, memory=memory)
