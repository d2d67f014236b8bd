import * as $protobuf from "protobufjs/minimal.js";
import Long = require("long");

/** Namespace spokewise. */
export namespace spokewise {

    /** Namespace v1. */
    namespace v1 {

        /**
         * Properties of a JoinRequest.
         * @deprecated Use spokewise.v1.JoinRequest.$Properties instead.
         */
        interface IJoinRequest extends spokewise.v1.JoinRequest.$Properties {
        }

        /** Represents a JoinRequest. */
        class JoinRequest {

            /**
             * Constructs a new JoinRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.JoinRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** JoinRequest cluster. */
            cluster: string;

            /** JoinRequest tokenId. */
            tokenId: string;

            /** JoinRequest tokenSecret. */
            tokenSecret: string;

            /** JoinRequest identityKey. */
            identityKey: Uint8Array;

            /** JoinRequest clusterId. */
            clusterId: string;

            /**
             * Encodes the specified JoinRequest message. Does not implicitly {@link spokewise.v1.JoinRequest.verify|verify} messages.
             * @param message JoinRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.JoinRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a JoinRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.JoinRequest & spokewise.v1.JoinRequest.$Shape} JoinRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.JoinRequest & spokewise.v1.JoinRequest.$Shape;
        }

        namespace JoinRequest {

            /** Properties of a JoinRequest. */
            interface $Properties {

                /** JoinRequest cluster */
                cluster?: (string|null);

                /** JoinRequest tokenId */
                tokenId?: (string|null);

                /** JoinRequest tokenSecret */
                tokenSecret?: (string|null);

                /** JoinRequest identityKey */
                identityKey?: (Uint8Array|null);

                /** JoinRequest clusterId */
                clusterId?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a JoinRequest. */
            type $Shape = spokewise.v1.JoinRequest.$Properties;
        }

        /**
         * Properties of a JoinResponse.
         * @deprecated Use spokewise.v1.JoinResponse.$Properties instead.
         */
        interface IJoinResponse extends spokewise.v1.JoinResponse.$Properties {
        }

        /** Represents a JoinResponse. */
        class JoinResponse {

            /**
             * Constructs a new JoinResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.JoinResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** JoinResponse newIdentity. */
            newIdentity: boolean;

            /**
             * Encodes the specified JoinResponse message. Does not implicitly {@link spokewise.v1.JoinResponse.verify|verify} messages.
             * @param message JoinResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.JoinResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a JoinResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.JoinResponse & spokewise.v1.JoinResponse.$Shape} JoinResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.JoinResponse & spokewise.v1.JoinResponse.$Shape;
        }

        namespace JoinResponse {

            /** Properties of a JoinResponse. */
            interface $Properties {

                /** JoinResponse newIdentity */
                newIdentity?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a JoinResponse. */
            type $Shape = spokewise.v1.JoinResponse.$Properties;
        }

        /**
         * Properties of a CertificateRequest.
         * @deprecated Use spokewise.v1.CertificateRequest.$Properties instead.
         */
        interface ICertificateRequest extends spokewise.v1.CertificateRequest.$Properties {
        }

        /** Represents a CertificateRequest. */
        class CertificateRequest {

            /**
             * Constructs a new CertificateRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.CertificateRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CertificateRequest cluster. */
            cluster: string;

            /** CertificateRequest purpose. */
            purpose: string;

            /** CertificateRequest publicKey. */
            publicKey: Uint8Array;

            /** CertificateRequest identityKey. */
            identityKey: Uint8Array;

            /** CertificateRequest signature. */
            signature: Uint8Array;

            /** CertificateRequest previousCertificate. */
            previousCertificate: string;

            /**
             * Encodes the specified CertificateRequest message. Does not implicitly {@link spokewise.v1.CertificateRequest.verify|verify} messages.
             * @param message CertificateRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.CertificateRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CertificateRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.CertificateRequest & spokewise.v1.CertificateRequest.$Shape} CertificateRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.CertificateRequest & spokewise.v1.CertificateRequest.$Shape;
        }

        namespace CertificateRequest {

            /** Properties of a CertificateRequest. */
            interface $Properties {

                /** CertificateRequest cluster */
                cluster?: (string|null);

                /** CertificateRequest purpose */
                purpose?: (string|null);

                /** CertificateRequest publicKey */
                publicKey?: (Uint8Array|null);

                /** CertificateRequest identityKey */
                identityKey?: (Uint8Array|null);

                /** CertificateRequest signature */
                signature?: (Uint8Array|null);

                /** CertificateRequest previousCertificate */
                previousCertificate?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CertificateRequest. */
            type $Shape = spokewise.v1.CertificateRequest.$Properties;
        }

        /**
         * Properties of a CertificateResponse.
         * @deprecated Use spokewise.v1.CertificateResponse.$Properties instead.
         */
        interface ICertificateResponse extends spokewise.v1.CertificateResponse.$Properties {
        }

        /** Represents a CertificateResponse. */
        class CertificateResponse {

            /**
             * Constructs a new CertificateResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.CertificateResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CertificateResponse certificate. */
            certificate: string;

            /** CertificateResponse ca. */
            ca: string;

            /** CertificateResponse lifetimeMs. */
            lifetimeMs: number;

            /**
             * Encodes the specified CertificateResponse message. Does not implicitly {@link spokewise.v1.CertificateResponse.verify|verify} messages.
             * @param message CertificateResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.CertificateResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CertificateResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.CertificateResponse & spokewise.v1.CertificateResponse.$Shape} CertificateResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.CertificateResponse & spokewise.v1.CertificateResponse.$Shape;
        }

        namespace CertificateResponse {

            /** Properties of a CertificateResponse. */
            interface $Properties {

                /** CertificateResponse certificate */
                certificate?: (string|null);

                /** CertificateResponse ca */
                ca?: (string|null);

                /** CertificateResponse lifetimeMs */
                lifetimeMs?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CertificateResponse. */
            type $Shape = spokewise.v1.CertificateResponse.$Properties;
        }

        /**
         * Properties of a Cursor.
         * @deprecated Use spokewise.v1.Cursor.$Properties instead.
         */
        interface ICursor extends spokewise.v1.Cursor.$Properties {
        }

        /** Represents a Cursor. */
        class Cursor {

            /**
             * Constructs a new Cursor.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Cursor.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Cursor epoch. */
            epoch: string;

            /** Cursor versions. */
            versions: { [k: string]: number };

            /**
             * Encodes the specified Cursor message. Does not implicitly {@link spokewise.v1.Cursor.verify|verify} messages.
             * @param message Cursor message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Cursor.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Cursor message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Cursor & spokewise.v1.Cursor.$Shape} Cursor
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Cursor & spokewise.v1.Cursor.$Shape;
        }

        namespace Cursor {

            /** Properties of a Cursor. */
            interface $Properties {

                /** Cursor epoch */
                epoch?: (string|null);

                /** Cursor versions */
                versions?: ({ [k: string]: number }|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Cursor. */
            type $Shape = spokewise.v1.Cursor.$Properties;
        }

        /**
         * Properties of a Revision.
         * @deprecated Use spokewise.v1.Revision.$Properties instead.
         */
        interface IRevision extends spokewise.v1.Revision.$Properties {
        }

        /** Represents a Revision. */
        class Revision {

            /**
             * Constructs a new Revision.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Revision.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Revision uid. */
            uid: string;

            /** Revision generation. */
            generation: number;

            /** Revision payloadHash. */
            payloadHash: string;

            /** Revision clusterHash. */
            clusterHash: string;

            /**
             * Encodes the specified Revision message. Does not implicitly {@link spokewise.v1.Revision.verify|verify} messages.
             * @param message Revision message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Revision.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Revision message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Revision & spokewise.v1.Revision.$Shape} Revision
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Revision & spokewise.v1.Revision.$Shape;
        }

        namespace Revision {

            /** Properties of a Revision. */
            interface $Properties {

                /** Revision uid */
                uid?: (string|null);

                /** Revision generation */
                generation?: (number|null);

                /** Revision payloadHash */
                payloadHash?: (string|null);

                /** Revision clusterHash */
                clusterHash?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Revision. */
            type $Shape = spokewise.v1.Revision.$Properties;
        }

        /**
         * Properties of an AgentMessage.
         * @deprecated Use spokewise.v1.AgentMessage.$Properties instead.
         */
        interface IAgentMessage extends spokewise.v1.AgentMessage.$Properties {
        }

        /** Represents an AgentMessage. */
        class AgentMessage {

            /**
             * Constructs a new AgentMessage.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.AgentMessage.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** AgentMessage hello. */
            hello?: (spokewise.v1.Hello.$Properties|null);

            /** AgentMessage report. */
            report?: (spokewise.v1.Report.$Properties|null);

            /** AgentMessage removed. */
            removed?: (spokewise.v1.Removed.$Properties|null);

            /** AgentMessage reconnecting. */
            reconnecting?: (boolean|null);

            /** AgentMessage hold. */
            hold?: (spokewise.v1.Hold.$Properties|null);

            /** AgentMessage previewed. */
            previewed?: (spokewise.v1.Previewed.$Properties|null);

            /** AgentMessage body. */
            body?: ("hello"|"report"|"removed"|"reconnecting"|"hold"|"previewed");

            /**
             * Encodes the specified AgentMessage message. Does not implicitly {@link spokewise.v1.AgentMessage.verify|verify} messages.
             * @param message AgentMessage message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.AgentMessage.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an AgentMessage message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.AgentMessage & spokewise.v1.AgentMessage.$Shape} AgentMessage
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.AgentMessage & spokewise.v1.AgentMessage.$Shape;
        }

        namespace AgentMessage {

            /** Properties of an AgentMessage. */
            interface $Properties {

                /** AgentMessage hello */
                hello?: (spokewise.v1.Hello.$Properties|null);

                /** AgentMessage report */
                report?: (spokewise.v1.Report.$Properties|null);

                /** AgentMessage removed */
                removed?: (spokewise.v1.Removed.$Properties|null);

                /** AgentMessage reconnecting */
                reconnecting?: (boolean|null);

                /** AgentMessage hold */
                hold?: (spokewise.v1.Hold.$Properties|null);

                /** AgentMessage previewed */
                previewed?: (spokewise.v1.Previewed.$Properties|null);

                /** AgentMessage body */
                body?: ("hello"|"report"|"removed"|"reconnecting"|"hold"|"previewed");

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Narrowed shape of an AgentMessage. */
            type $Shape = {
              hello?: spokewise.v1.Hello.$Shape|null;
              report?: spokewise.v1.Report.$Shape|null;
              removed?: spokewise.v1.Removed.$Shape|null;
              reconnecting?: boolean|null;
              hold?: spokewise.v1.Hold.$Shape|null;
              previewed?: spokewise.v1.Previewed.$Shape|null;
              $unknowns?: Uint8Array[];
            } & (
              ({ body?: undefined; hello?: null; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "hello"; hello: spokewise.v1.Hello.$Shape; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "report"; hello?: null; report: spokewise.v1.Report.$Shape; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "removed"; hello?: null; report?: null; removed: spokewise.v1.Removed.$Shape; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "reconnecting"; hello?: null; report?: null; removed?: null; reconnecting: boolean; hold?: null; previewed?: null }|{ body?: "hold"; hello?: null; report?: null; removed?: null; reconnecting?: null; hold: spokewise.v1.Hold.$Shape; previewed?: null }|{ body?: "previewed"; hello?: null; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed: spokewise.v1.Previewed.$Shape })
            );
        }

        /**
         * Properties of a Hello.
         * @deprecated Use spokewise.v1.Hello.$Properties instead.
         */
        interface IHello extends spokewise.v1.Hello.$Properties {
        }

        /** Represents a Hello. */
        class Hello {

            /**
             * Constructs a new Hello.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Hello.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Hello agentVersion. */
            agentVersion: string;

            /** Hello instance. */
            instance: string;

            /** Hello clusterId. */
            clusterId: string;

            /** Hello kubernetesVersion. */
            kubernetesVersion: string;

            /** Hello platform. */
            platform: string;

            /** Hello timeMs. */
            timeMs: number;

            /** Hello cursor. */
            cursor?: (spokewise.v1.Cursor.$Properties|null);

            /** Hello addons. */
            addons: { [k: string]: spokewise.v1.Revision.$Properties };

            /** Hello removing. */
            removing: string[];

            /** Hello hold. */
            hold?: (spokewise.v1.Hold.$Properties|null);

            /**
             * Encodes the specified Hello message. Does not implicitly {@link spokewise.v1.Hello.verify|verify} messages.
             * @param message Hello message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Hello.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Hello message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Hello & spokewise.v1.Hello.$Shape} Hello
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Hello & spokewise.v1.Hello.$Shape;
        }

        namespace Hello {

            /** Properties of a Hello. */
            interface $Properties {

                /** Hello agentVersion */
                agentVersion?: (string|null);

                /** Hello instance */
                instance?: (string|null);

                /** Hello clusterId */
                clusterId?: (string|null);

                /** Hello kubernetesVersion */
                kubernetesVersion?: (string|null);

                /** Hello platform */
                platform?: (string|null);

                /** Hello timeMs */
                timeMs?: (number|null);

                /** Hello cursor */
                cursor?: (spokewise.v1.Cursor.$Properties|null);

                /** Hello addons */
                addons?: ({ [k: string]: spokewise.v1.Revision.$Properties }|null);

                /** Hello removing */
                removing?: (string[]|null);

                /** Hello hold */
                hold?: (spokewise.v1.Hold.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Hello. */
            type $Shape = spokewise.v1.Hello.$Properties;
        }

        /**
         * Properties of a Hold.
         * @deprecated Use spokewise.v1.Hold.$Properties instead.
         */
        interface IHold extends spokewise.v1.Hold.$Properties {
        }

        /** Represents a Hold. */
        class Hold {

            /**
             * Constructs a new Hold.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Hold.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Hold active. */
            active: boolean;

            /** Hold reason. */
            reason: string;

            /** Hold until. */
            until: string;

            /**
             * Encodes the specified Hold message. Does not implicitly {@link spokewise.v1.Hold.verify|verify} messages.
             * @param message Hold message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Hold.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Hold message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Hold & spokewise.v1.Hold.$Shape} Hold
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Hold & spokewise.v1.Hold.$Shape;
        }

        namespace Hold {

            /** Properties of a Hold. */
            interface $Properties {

                /** Hold active */
                active?: (boolean|null);

                /** Hold reason */
                reason?: (string|null);

                /** Hold until */
                until?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Hold. */
            type $Shape = spokewise.v1.Hold.$Properties;
        }

        /** Health enum. */
        enum Health {

            /** HEALTH_PROGRESSING value */
            HEALTH_PROGRESSING = 0,

            /** HEALTH_AVAILABLE value */
            HEALTH_AVAILABLE = 1,

            /** HEALTH_DEGRADED value */
            HEALTH_DEGRADED = 2
        }

        /**
         * Properties of a Report.
         * @deprecated Use spokewise.v1.Report.$Properties instead.
         */
        interface IReport extends spokewise.v1.Report.$Properties {
        }

        /** Represents a Report. */
        class Report {

            /**
             * Constructs a new Report.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Report.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Report addon. */
            addon: string;

            /** Report revision. */
            revision?: (spokewise.v1.Revision.$Properties|null);

            /** Report applied. */
            applied: boolean;

            /** Report appliedReason. */
            appliedReason: string;

            /** Report appliedMessage. */
            appliedMessage: string;

            /** Report health. */
            health: spokewise.v1.Health;

            /** Report healthReason. */
            healthReason: string;

            /** Report healthMessage. */
            healthMessage: string;

            /** Report objectCount. */
            objectCount: number;

            /** Report failureCount. */
            failureCount: number;

            /** Report failures. */
            failures: spokewise.v1.Failure.$Properties[];

            /** Report details. */
            details: string;

            /** Report foreignFields. */
            foreignFields: spokewise.v1.ForeignField.$Properties[];

            /**
             * Encodes the specified Report message. Does not implicitly {@link spokewise.v1.Report.verify|verify} messages.
             * @param message Report message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Report.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Report message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Report & spokewise.v1.Report.$Shape} Report
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Report & spokewise.v1.Report.$Shape;
        }

        namespace Report {

            /** Properties of a Report. */
            interface $Properties {

                /** Report addon */
                addon?: (string|null);

                /** Report revision */
                revision?: (spokewise.v1.Revision.$Properties|null);

                /** Report applied */
                applied?: (boolean|null);

                /** Report appliedReason */
                appliedReason?: (string|null);

                /** Report appliedMessage */
                appliedMessage?: (string|null);

                /** Report health */
                health?: (spokewise.v1.Health|null);

                /** Report healthReason */
                healthReason?: (string|null);

                /** Report healthMessage */
                healthMessage?: (string|null);

                /** Report objectCount */
                objectCount?: (number|null);

                /** Report failureCount */
                failureCount?: (number|null);

                /** Report failures */
                failures?: (spokewise.v1.Failure.$Properties[]|null);

                /** Report details */
                details?: (string|null);

                /** Report foreignFields */
                foreignFields?: (spokewise.v1.ForeignField.$Properties[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Report. */
            type $Shape = spokewise.v1.Report.$Properties;
        }

        /**
         * Properties of a ForeignField.
         * @deprecated Use spokewise.v1.ForeignField.$Properties instead.
         */
        interface IForeignField extends spokewise.v1.ForeignField.$Properties {
        }

        /** Represents a ForeignField. */
        class ForeignField {

            /**
             * Constructs a new ForeignField.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.ForeignField.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ForeignField object. */
            object: string;

            /** ForeignField field. */
            field: string;

            /** ForeignField manager. */
            manager: string;

            /** ForeignField yielded. */
            yielded: boolean;

            /**
             * Encodes the specified ForeignField message. Does not implicitly {@link spokewise.v1.ForeignField.verify|verify} messages.
             * @param message ForeignField message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.ForeignField.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ForeignField message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.ForeignField & spokewise.v1.ForeignField.$Shape} ForeignField
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.ForeignField & spokewise.v1.ForeignField.$Shape;
        }

        namespace ForeignField {

            /** Properties of a ForeignField. */
            interface $Properties {

                /** ForeignField object */
                object?: (string|null);

                /** ForeignField field */
                field?: (string|null);

                /** ForeignField manager */
                manager?: (string|null);

                /** ForeignField yielded */
                yielded?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ForeignField. */
            type $Shape = spokewise.v1.ForeignField.$Properties;
        }

        /**
         * Properties of a Failure.
         * @deprecated Use spokewise.v1.Failure.$Properties instead.
         */
        interface IFailure extends spokewise.v1.Failure.$Properties {
        }

        /** Represents a Failure. */
        class Failure {

            /**
             * Constructs a new Failure.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Failure.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Failure object. */
            object: string;

            /** Failure message. */
            message: string;

            /**
             * Encodes the specified Failure message. Does not implicitly {@link spokewise.v1.Failure.verify|verify} messages.
             * @param message Failure message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Failure.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Failure message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Failure & spokewise.v1.Failure.$Shape} Failure
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Failure & spokewise.v1.Failure.$Shape;
        }

        namespace Failure {

            /** Properties of a Failure. */
            interface $Properties {

                /** Failure object */
                object?: (string|null);

                /** Failure message */
                message?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Failure. */
            type $Shape = spokewise.v1.Failure.$Properties;
        }

        /**
         * Properties of a Removed.
         * @deprecated Use spokewise.v1.Removed.$Properties instead.
         */
        interface IRemoved extends spokewise.v1.Removed.$Properties {
        }

        /** Represents a Removed. */
        class Removed {

            /**
             * Constructs a new Removed.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Removed.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Removed addon. */
            addon: string;

            /** Removed order. */
            order: string;

            /**
             * Encodes the specified Removed message. Does not implicitly {@link spokewise.v1.Removed.verify|verify} messages.
             * @param message Removed message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Removed.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Removed message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Removed & spokewise.v1.Removed.$Shape} Removed
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Removed & spokewise.v1.Removed.$Shape;
        }

        namespace Removed {

            /** Properties of a Removed. */
            interface $Properties {

                /** Removed addon */
                addon?: (string|null);

                /** Removed order */
                order?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Removed. */
            type $Shape = spokewise.v1.Removed.$Properties;
        }

        /**
         * Properties of a HubMessage.
         * @deprecated Use spokewise.v1.HubMessage.$Properties instead.
         */
        interface IHubMessage extends spokewise.v1.HubMessage.$Properties {
        }

        /** Represents a HubMessage. */
        class HubMessage {

            /**
             * Constructs a new HubMessage.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.HubMessage.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** HubMessage welcome. */
            welcome?: (spokewise.v1.Welcome.$Properties|null);

            /** HubMessage desired. */
            desired?: (spokewise.v1.Desired.$Properties|null);

            /** HubMessage remove. */
            remove?: (spokewise.v1.Remove.$Properties|null);

            /** HubMessage preview. */
            preview?: (spokewise.v1.Preview.$Properties|null);

            /** HubMessage part. */
            part?: (Uint8Array|null);

            /** HubMessage expected. */
            expected?: (spokewise.v1.Expected.$Properties|null);

            /** HubMessage cursor. */
            cursor?: (spokewise.v1.Cursor.$Properties|null);

            /** HubMessage body. */
            body?: ("welcome"|"desired"|"remove"|"preview"|"part"|"expected");

            /**
             * Encodes the specified HubMessage message. Does not implicitly {@link spokewise.v1.HubMessage.verify|verify} messages.
             * @param message HubMessage message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.HubMessage.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a HubMessage message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.HubMessage & spokewise.v1.HubMessage.$Shape} HubMessage
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.HubMessage & spokewise.v1.HubMessage.$Shape;
        }

        namespace HubMessage {

            /** Properties of a HubMessage. */
            interface $Properties {

                /** HubMessage welcome */
                welcome?: (spokewise.v1.Welcome.$Properties|null);

                /** HubMessage desired */
                desired?: (spokewise.v1.Desired.$Properties|null);

                /** HubMessage remove */
                remove?: (spokewise.v1.Remove.$Properties|null);

                /** HubMessage preview */
                preview?: (spokewise.v1.Preview.$Properties|null);

                /** HubMessage part */
                part?: (Uint8Array|null);

                /** HubMessage expected */
                expected?: (spokewise.v1.Expected.$Properties|null);

                /** HubMessage cursor */
                cursor?: (spokewise.v1.Cursor.$Properties|null);

                /** HubMessage body */
                body?: ("welcome"|"desired"|"remove"|"preview"|"part"|"expected");

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Narrowed shape of a HubMessage. */
            type $Shape = {
              welcome?: spokewise.v1.Welcome.$Shape|null;
              desired?: spokewise.v1.Desired.$Shape|null;
              remove?: spokewise.v1.Remove.$Shape|null;
              preview?: spokewise.v1.Preview.$Shape|null;
              part?: Uint8Array|null;
              expected?: spokewise.v1.Expected.$Shape|null;
              cursor?: spokewise.v1.Cursor.$Shape|null;
              $unknowns?: Uint8Array[];
            } & (
              ({ body?: undefined; welcome?: null; desired?: null; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "welcome"; welcome: spokewise.v1.Welcome.$Shape; desired?: null; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "desired"; welcome?: null; desired: spokewise.v1.Desired.$Shape; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "remove"; welcome?: null; desired?: null; remove: spokewise.v1.Remove.$Shape; preview?: null; part?: null; expected?: null }|{ body?: "preview"; welcome?: null; desired?: null; remove?: null; preview: spokewise.v1.Preview.$Shape; part?: null; expected?: null }|{ body?: "part"; welcome?: null; desired?: null; remove?: null; preview?: null; part: Uint8Array; expected?: null }|{ body?: "expected"; welcome?: null; desired?: null; remove?: null; preview?: null; part?: null; expected: spokewise.v1.Expected.$Shape })
            );
        }

        /**
         * Properties of a Welcome.
         * @deprecated Use spokewise.v1.Welcome.$Properties instead.
         */
        interface IWelcome extends spokewise.v1.Welcome.$Properties {
        }

        /** Represents a Welcome. */
        class Welcome {

            /**
             * Constructs a new Welcome.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Welcome.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Welcome ca. */
            ca: string;

            /** Welcome addresses. */
            addresses: string[];

            /** Welcome resetCursor. */
            resetCursor: boolean;

            /**
             * Encodes the specified Welcome message. Does not implicitly {@link spokewise.v1.Welcome.verify|verify} messages.
             * @param message Welcome message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Welcome.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Welcome message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Welcome & spokewise.v1.Welcome.$Shape} Welcome
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Welcome & spokewise.v1.Welcome.$Shape;
        }

        namespace Welcome {

            /** Properties of a Welcome. */
            interface $Properties {

                /** Welcome ca */
                ca?: (string|null);

                /** Welcome addresses */
                addresses?: (string[]|null);

                /** Welcome resetCursor */
                resetCursor?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Welcome. */
            type $Shape = spokewise.v1.Welcome.$Properties;
        }

        /**
         * Properties of a Desired.
         * @deprecated Use spokewise.v1.Desired.$Properties instead.
         */
        interface IDesired extends spokewise.v1.Desired.$Properties {
        }

        /** Represents a Desired. */
        class Desired {

            /**
             * Constructs a new Desired.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Desired.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Desired addon. */
            addon: string;

            /** Desired revision. */
            revision?: (spokewise.v1.Revision.$Properties|null);

            /** Desired payload. */
            payload: Uint8Array;

            /** Desired cluster. */
            cluster: string;

            /** Desired confirmed. */
            confirmed: boolean;

            /** Desired wasInstalled. */
            wasInstalled: boolean;

            /** Desired orphanedUids. */
            orphanedUids: string[];

            /**
             * Encodes the specified Desired message. Does not implicitly {@link spokewise.v1.Desired.verify|verify} messages.
             * @param message Desired message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Desired.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Desired message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Desired & spokewise.v1.Desired.$Shape} Desired
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Desired & spokewise.v1.Desired.$Shape;
        }

        namespace Desired {

            /** Properties of a Desired. */
            interface $Properties {

                /** Desired addon */
                addon?: (string|null);

                /** Desired revision */
                revision?: (spokewise.v1.Revision.$Properties|null);

                /** Desired payload */
                payload?: (Uint8Array|null);

                /** Desired cluster */
                cluster?: (string|null);

                /** Desired confirmed */
                confirmed?: (boolean|null);

                /** Desired wasInstalled */
                wasInstalled?: (boolean|null);

                /** Desired orphanedUids */
                orphanedUids?: (string[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Desired. */
            type $Shape = spokewise.v1.Desired.$Properties;
        }

        /**
         * Properties of an Expected.
         * @deprecated Use spokewise.v1.Expected.$Properties instead.
         */
        interface IExpected extends spokewise.v1.Expected.$Properties {
        }

        /** Represents an Expected. */
        class Expected {

            /**
             * Constructs a new Expected.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Expected.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Expected addons. */
            addons: string[];

            /**
             * Encodes the specified Expected message. Does not implicitly {@link spokewise.v1.Expected.verify|verify} messages.
             * @param message Expected message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Expected.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an Expected message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Expected & spokewise.v1.Expected.$Shape} Expected
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Expected & spokewise.v1.Expected.$Shape;
        }

        namespace Expected {

            /** Properties of an Expected. */
            interface $Properties {

                /** Expected addons */
                addons?: (string[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of an Expected. */
            type $Shape = spokewise.v1.Expected.$Properties;
        }

        /**
         * Properties of a Remove.
         * @deprecated Use spokewise.v1.Remove.$Properties instead.
         */
        interface IRemove extends spokewise.v1.Remove.$Properties {
        }

        /** Represents a Remove. */
        class Remove {

            /**
             * Constructs a new Remove.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Remove.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Remove addon. */
            addon: string;

            /** Remove order. */
            order: string;

            /** Remove uids. */
            uids: string[];

            /** Remove deletionPolicy. */
            deletionPolicy: string;

            /** Remove wasInstalled. */
            wasInstalled: boolean;

            /**
             * Encodes the specified Remove message. Does not implicitly {@link spokewise.v1.Remove.verify|verify} messages.
             * @param message Remove message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Remove.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Remove message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Remove & spokewise.v1.Remove.$Shape} Remove
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Remove & spokewise.v1.Remove.$Shape;
        }

        namespace Remove {

            /** Properties of a Remove. */
            interface $Properties {

                /** Remove addon */
                addon?: (string|null);

                /** Remove order */
                order?: (string|null);

                /** Remove uids */
                uids?: (string[]|null);

                /** Remove deletionPolicy */
                deletionPolicy?: (string|null);

                /** Remove wasInstalled */
                wasInstalled?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Remove. */
            type $Shape = spokewise.v1.Remove.$Properties;
        }

        /**
         * Properties of a Preview.
         * @deprecated Use spokewise.v1.Preview.$Properties instead.
         */
        interface IPreview extends spokewise.v1.Preview.$Properties {
        }

        /** Represents a Preview. */
        class Preview {

            /**
             * Constructs a new Preview.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Preview.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Preview id. */
            id: string;

            /** Preview addon. */
            addon: string;

            /** Preview payload. */
            payload: Uint8Array;

            /** Preview cluster. */
            cluster: string;

            /** Preview deletionPolicy. */
            deletionPolicy: string;

            /**
             * Encodes the specified Preview message. Does not implicitly {@link spokewise.v1.Preview.verify|verify} messages.
             * @param message Preview message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Preview.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Preview message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Preview & spokewise.v1.Preview.$Shape} Preview
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Preview & spokewise.v1.Preview.$Shape;
        }

        namespace Preview {

            /** Properties of a Preview. */
            interface $Properties {

                /** Preview id */
                id?: (string|null);

                /** Preview addon */
                addon?: (string|null);

                /** Preview payload */
                payload?: (Uint8Array|null);

                /** Preview cluster */
                cluster?: (string|null);

                /** Preview deletionPolicy */
                deletionPolicy?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Preview. */
            type $Shape = spokewise.v1.Preview.$Properties;
        }

        /**
         * Properties of a Previewed.
         * @deprecated Use spokewise.v1.Previewed.$Properties instead.
         */
        interface IPreviewed extends spokewise.v1.Previewed.$Properties {
        }

        /** Represents a Previewed. */
        class Previewed {

            /**
             * Constructs a new Previewed.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.Previewed.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Previewed id. */
            id: string;

            /** Previewed diff. */
            diff: string;

            /** Previewed errors. */
            errors: string[];

            /** Previewed notes. */
            notes: string[];

            /**
             * Encodes the specified Previewed message. Does not implicitly {@link spokewise.v1.Previewed.verify|verify} messages.
             * @param message Previewed message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.Previewed.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Previewed message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.Previewed & spokewise.v1.Previewed.$Shape} Previewed
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.Previewed & spokewise.v1.Previewed.$Shape;
        }

        namespace Previewed {

            /** Properties of a Previewed. */
            interface $Properties {

                /** Previewed id */
                id?: (string|null);

                /** Previewed diff */
                diff?: (string|null);

                /** Previewed errors */
                errors?: (string[]|null);

                /** Previewed notes */
                notes?: (string[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Previewed. */
            type $Shape = spokewise.v1.Previewed.$Properties;
        }

        /**
         * Properties of a WriteSamplesRequest.
         * @deprecated Use spokewise.v1.WriteSamplesRequest.$Properties instead.
         */
        interface IWriteSamplesRequest extends spokewise.v1.WriteSamplesRequest.$Properties {
        }

        /** Represents a WriteSamplesRequest. */
        class WriteSamplesRequest {

            /**
             * Constructs a new WriteSamplesRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.WriteSamplesRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** WriteSamplesRequest block. */
            block: Uint8Array;

            /**
             * Encodes the specified WriteSamplesRequest message. Does not implicitly {@link spokewise.v1.WriteSamplesRequest.verify|verify} messages.
             * @param message WriteSamplesRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.WriteSamplesRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a WriteSamplesRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.WriteSamplesRequest & spokewise.v1.WriteSamplesRequest.$Shape} WriteSamplesRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.WriteSamplesRequest & spokewise.v1.WriteSamplesRequest.$Shape;
        }

        namespace WriteSamplesRequest {

            /** Properties of a WriteSamplesRequest. */
            interface $Properties {

                /** WriteSamplesRequest block */
                block?: (Uint8Array|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a WriteSamplesRequest. */
            type $Shape = spokewise.v1.WriteSamplesRequest.$Properties;
        }

        /**
         * Properties of a WriteSamplesResponse.
         * @deprecated Use spokewise.v1.WriteSamplesResponse.$Properties instead.
         */
        interface IWriteSamplesResponse extends spokewise.v1.WriteSamplesResponse.$Properties {
        }

        /** Represents a WriteSamplesResponse. */
        class WriteSamplesResponse {

            /**
             * Constructs a new WriteSamplesResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.WriteSamplesResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** WriteSamplesResponse httpStatus. */
            httpStatus: number;

            /** WriteSamplesResponse message. */
            message: string;

            /** WriteSamplesResponse retryAfterMs. */
            retryAfterMs: number;

            /**
             * Encodes the specified WriteSamplesResponse message. Does not implicitly {@link spokewise.v1.WriteSamplesResponse.verify|verify} messages.
             * @param message WriteSamplesResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.WriteSamplesResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a WriteSamplesResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.WriteSamplesResponse & spokewise.v1.WriteSamplesResponse.$Shape} WriteSamplesResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.WriteSamplesResponse & spokewise.v1.WriteSamplesResponse.$Shape;
        }

        namespace WriteSamplesResponse {

            /** Properties of a WriteSamplesResponse. */
            interface $Properties {

                /** WriteSamplesResponse httpStatus */
                httpStatus?: (number|null);

                /** WriteSamplesResponse message */
                message?: (string|null);

                /** WriteSamplesResponse retryAfterMs */
                retryAfterMs?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a WriteSamplesResponse. */
            type $Shape = spokewise.v1.WriteSamplesResponse.$Properties;
        }

        /**
         * Properties of a ChartRequest.
         * @deprecated Use spokewise.v1.ChartRequest.$Properties instead.
         */
        interface IChartRequest extends spokewise.v1.ChartRequest.$Properties {
        }

        /** Represents a ChartRequest. */
        class ChartRequest {

            /**
             * Constructs a new ChartRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.ChartRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ChartRequest addon. */
            addon: string;

            /** ChartRequest digest. */
            digest: string;

            /** ChartRequest offset. */
            offset: number;

            /**
             * Encodes the specified ChartRequest message. Does not implicitly {@link spokewise.v1.ChartRequest.verify|verify} messages.
             * @param message ChartRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.ChartRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ChartRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.ChartRequest & spokewise.v1.ChartRequest.$Shape} ChartRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.ChartRequest & spokewise.v1.ChartRequest.$Shape;
        }

        namespace ChartRequest {

            /** Properties of a ChartRequest. */
            interface $Properties {

                /** ChartRequest addon */
                addon?: (string|null);

                /** ChartRequest digest */
                digest?: (string|null);

                /** ChartRequest offset */
                offset?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ChartRequest. */
            type $Shape = spokewise.v1.ChartRequest.$Properties;
        }

        /**
         * Properties of a ChartResponse.
         * @deprecated Use spokewise.v1.ChartResponse.$Properties instead.
         */
        interface IChartResponse extends spokewise.v1.ChartResponse.$Properties {
        }

        /** Represents a ChartResponse. */
        class ChartResponse {

            /**
             * Constructs a new ChartResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: spokewise.v1.ChartResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ChartResponse bytes. */
            bytes: Uint8Array;

            /**
             * Encodes the specified ChartResponse message. Does not implicitly {@link spokewise.v1.ChartResponse.verify|verify} messages.
             * @param message ChartResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: spokewise.v1.ChartResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ChartResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {spokewise.v1.ChartResponse & spokewise.v1.ChartResponse.$Shape} ChartResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): spokewise.v1.ChartResponse & spokewise.v1.ChartResponse.$Shape;
        }

        namespace ChartResponse {

            /** Properties of a ChartResponse. */
            interface $Properties {

                /** ChartResponse bytes */
                bytes?: (Uint8Array|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ChartResponse. */
            type $Shape = spokewise.v1.ChartResponse.$Properties;
        }
    }
}
